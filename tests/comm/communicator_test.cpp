#include <array>
#include <cmath>
#include <set>

#include <lytikos/comm/pivot_search.hpp>

#include "tests/harness/ranks.hpp"

namespace lytikos::test {
namespace {

TEST(CommGrid, ChoosesASquareShapeAndRefusesOneThatDoesNotFit) {
  on_ranks(6, {}, [](const Communicator& comm) {
    const ProcessGrid grid(comm), by_columns(comm, {0, 2}, RankOrder::by_columns);
    EXPECT_EQ(std::pair(grid.rows(), grid.columns()), std::pair(2, 3));
    EXPECT_EQ(std::pair(grid.my_row(), grid.my_column()),
              std::pair(comm.rank() / 3, comm.rank() % 3));
    EXPECT_EQ(by_columns.my_row(), comm.rank() % 3);
    EXPECT_EQ(by_columns.rank_at(by_columns.my_row(), by_columns.my_column()), comm.rank());
    EXPECT_TRUE(grid.matches(ProcessGrid(comm.native(), {2, 3})));
    EXPECT_FALSE(grid.matches(by_columns));
    for (const GridShape shape : {GridShape{2, 2}, {4, 0}, {-2, -3}, {comm.rank() + 1, 0}}) {
      EXPECT_THROW(ProcessGrid(comm, shape), InvalidArgument);
    }
  });
}

TEST(CommGrid, FreesItsCommunicators) {
  on_ranks(2, {}, [](const Communicator& comm) {
    // MPI's Fortran handles are indices into a table, whose freed places are used again.
    const auto handle = [&] {
      return MPI_Comm_c2f(ProcessGrid(comm.native()).along_column().native());
    };
    std::set<MPI_Fint> handles;
    for (int round = 0; round < 20; ++round) handles.insert(handle());
    EXPECT_LE(handles.size(), 4U);
  });
}

TEST(CommErrors, OneRanksExceptionReachesAll) {
  on_ranks(3, {}, [](const Communicator& comm) {
    const auto thrown_by_rank_1 = [&](const auto& error) {
      comm.collectively([&] {
        if (comm.rank() == 1) throw error;
      });
    };
    EXPECT_THROW(thrown_by_rank_1(std::bad_alloc()), OutOfMemory);
    EXPECT_THROW(thrown_by_rank_1(std::logic_error("other")), Error);
    try {
      thrown_by_rank_1(InvalidArgument("the cause"));
      ADD_FAILURE() << "nothing was thrown";
    } catch (const InvalidArgument& error) {
      EXPECT_STREQ(error.what(), "the cause");
    }
    EXPECT_NO_THROW(comm.require_same("these", 1, NAN, Path::staged));
    EXPECT_THROW(comm.require_same("these", 1, comm.rank() / 2), InvalidArgument);
  });
}

TEST(CommGather, TextsOfMoreThanTwoGibibytesInAllArriveWhole) {
  on_ranks(3, {}, [](const Communicator& comm) {
    const std::size_t length = comm.rank() == 0 ? 1 : (std::size_t{1} << 30) + 5;
    const std::vector<std::string> texts = comm.gather(std::string(length, "abc"[comm.rank()]), 0);
    EXPECT_EQ(texts.size(), comm.rank() == 0 ? 3U : 0U);
    for (std::size_t rank = 1; rank < texts.size(); ++rank) {
      EXPECT_EQ(texts[rank].substr(std::size_t{1} << 30), std::string(5, "abc"[rank]));
    }
  });
}

TEST(CommPivotSearch, TheLargestKeyAtTheLowestPositionBringsItsPayload) {
  on_ranks(5, {}, [](const Communicator& comm) {
    std::array<int, 3> payload{comm.rank(), 7, -comm.rank()};
    PivotSearch search(comm, sizeof payload);
    const auto winner = search.largest(comm.rank() % 2, 100 - comm.rank(), payload.data());
    EXPECT_EQ(std::pair(winner.position, winner.rank), (std::pair<Index, Index>(97, 3)));
    EXPECT_EQ(payload, (std::array{3, 7, -3}));
  });
}

}  // namespace
}  // namespace lytikos::test
