// The file has three lines of text: its heading with the version, a checksum of all that follows,
// and a JSON object. Then come arrays of the model's shape, as little-endian doubles in C order:
// the values, s and y of each pair, and any scaling. With two `unknowns`, each but the scaling is
// two arrays. Version 1 has one unknown and no scaling, and its `refinements` are optional.
#include <filesystem>
#include <fstream>

#include <nlohmann/json.hpp>

#include <lytikos/io/inversion_file.hpp>

#include "io/internal/numbers.hpp"
#include "io/src/shared_files.hpp"
#include "io/src/survey/same_run.hpp"
#include "io/src/survey/streams.hpp"

namespace lytikos {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(InversionStep, stage, iteration, frequency, misfit,
                                   relative_misfit, objective)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(VelocityStatistics, slowest, fastest, attenuation, shares,
                                   density_ratio)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Refinement, cells, layer, has_stalled)

namespace io {
namespace {

const std::string state_heading = "lytikos inversion state ", state_version = "2";

Index plane_bytes(const WaveModel& model) {
  return model.shape().nodes[1] * model.shape().nodes[2] * 8;
}

Index share_size(const WaveModel& model) {
  return model.even_share().size() * plane_bytes(model) / 8;
}

/// Calls visit(vector, arrays) for the state's vectors, in the file's order.
template <class State, class Visit>
void for_each_vector(State& state, const Visit& visit) {
  visit(state.values, state.unknowns);
  for (auto& pair : state.pairs) {
    visit(pair.s, state.unknowns);
    visit(pair.y, state.unknowns);
  }
  visit(state.scaling, state.is_scaled ? 1 : 0);
}

/// Calls visit(number, entries) for this rank's share of each array.
template <class State, class Visit>
void for_each_array(const WaveModel& model, State& state, const Visit& visit) {
  Index number = 0;
  for_each_vector(state, [&](auto& vector, int arrays) {
    for (int part = 0; part < arrays; ++part)
      visit(number++, vector.data() + part * share_size(model));
  });
}

/// Where this rank's part of an array lies, after the text.
Index offset_of(const WaveModel& model, Index array) {
  return (array * model.shape().nodes[0] + model.even_share().begin) * plane_bytes(model);
}

/// It goes plane by plane, and so is the same on any ranks. Collective.
std::string checksum_line(const WaveModel& model, const std::string& description,
                          const InversionState& state) {
  const Range share = model.even_share();
  std::vector<Index> planes(model.shape().nodes[0]);
  for (Index i = share.begin; i < share.end; ++i) {
    Checksum plane;
    for_each_array(model, state, [&](Index, const double* array) {
      plane.add_words(&array[(i - share.begin) * plane_bytes(model) / 8], plane_bytes(model));
    });
    planes[i] = static_cast<Index>(plane.value >> 1);
  }
  model.comm().all_reduce(Reduction::max, planes.data(), planes.size());
  return std::to_string(Checksum()
                            .add(description.data(), description.size())
                            .add(planes.data(), 8 * planes.size())
                            .value);
}

}  // namespace

void write_inversion_state(const OutputFile& file, const WaveModel& model,
                           const InversionSettings& settings, const InversionState& state) {
  const Communicator& comm = model.comm();
  comm.collectively([&] {
    for_each_vector(state, [&](const std::vector<double>& vector, int arrays) {
      require(static_cast<Index>(vector.size()) == arrays * share_size(model),
              "the state is from another model");
    });
  });
  std::string description = nlohmann::json{
      {"settings", std::map(settings.begin(), settings.end())},
      {"nodes", model.shape().nodes},
      {"pairs", state.pairs.size()},
      {"unknowns", state.unknowns},
      {"is_scaled", state.is_scaled},
      {"speeds", state.speeds},
      {"refinements", state.refinements},
      {"history",
       state.history}}.dump();
  comm.broadcast(description, 0);
  const std::string text = state_heading + state_version + '\n' +
                           checksum_line(model, description, state) + '\n' + description + '\n';
  file.write([&](const std::string& temporary) {
    on_first_rank(
        comm, [&] { DiskFile(temporary, file.path(), DiskFile::Mode::emptied).write(0, text); });
    comm.collectively([&] {
      const DiskFile disk(temporary, file.path(), DiskFile::Mode::existing);
      for_each_array(model, state, [&](Index number, const double* array) {
        disk.write(text.size() + offset_of(model, number), reinterpret_cast<const char*>(array),
                   8 * share_size(model));
      });
      disk.sync();
    });
  });
}

InversionState read_inversion_state(const std::string& path, const WaveModel& model,
                                    const InversionSettings& settings) {
  InversionState state;
  std::string heading, checksum, description;
  const auto read = [&] {
    std::ifstream file(path, std::ios::binary);
    require(file.is_open(), "it cannot be opened");
    std::getline(std::getline(std::getline(file, heading), checksum), description);
    require(heading.rfind(state_heading, 0) == 0, "it is not the state of an inversion");
    require(heading == state_heading + "1" || heading == state_heading + state_version,
            "it has version " + in_quotes(heading.substr(state_heading.size())) +
                ", and this release reads the versions up to " + state_version);
    const nlohmann::json saved = nlohmann::json::parse(description);
    require_same_run(saved.at("settings").get<std::map<std::string, std::string>>(), settings);
    require(saved.at("nodes").get<Extents>() == model.shape().nodes,
            "it is from a model of another shape");
    const Index start = file.tellg(), pairs = saved.at("pairs").get<Index>();
    const Index arrays = (static_cast<Index>(std::filesystem::file_size(path)) - start) /
                         (model.shape().nodes[0] * plane_bytes(model));
    state.unknowns = saved.value("unknowns", 1);
    state.is_scaled = saved.value("is_scaled", false);
    require((state.unknowns == 1 || state.unknowns == 2) && Range{0, arrays}.contains(pairs) &&
                arrays == state.unknowns * (2 * pairs + 1) + (state.is_scaled ? 1 : 0),
            "it is cut short or damaged");
    saved.at("history").get_to(state.history);
    saved.at("speeds").get_to(state.speeds);
    state.refinements = saved.value("refinements", state.refinements);
    state.pairs.resize(pairs);
    for_each_vector(state, [&](std::vector<double>& vector, int count) {
      vector.resize(count * share_size(model));
    });
    for_each_array(model, state, [&](Index number, double* array) {
      file.seekg(start + offset_of(model, number))
          .read(reinterpret_cast<char*>(array), 8 * share_size(model));
    });
  };
  require_seen_by_all(model.comm(), path, "cannot read " + path, "file");
  model.comm().collectively([&] {
    try {
      read();
    } catch (const InvalidArgument& error) {
      refuse_to_resume(path, error.what());
    } catch (const nlohmann::json::exception&) {
      refuse_to_resume(path, "it is cut short or damaged");
    }
  });
  const std::string found = checksum_line(model, description, state);
  if (model.comm().any(checksum != found)) refuse_to_resume(path, "it is damaged");
  return state;
}

std::string history_table(const std::vector<InversionStep>& history) {
  std::string text = "stage,iteration,frequency,misfit,relative_misfit,objective\n";
  for (const InversionStep& step : history)
    text += csv_line(step.stage, step.iteration,
                     {step.frequency, step.misfit, step.relative_misfit, step.objective});
  return text;
}

}  // namespace io
}  // namespace lytikos
