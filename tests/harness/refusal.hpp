#pragma once

#include <string>

#include <gtest/gtest.h>

#include <lytikos/core/error.hpp>

namespace lytikos::test {

/// `call` must throw an Exception whose message holds `cause`.
template <class Exception = InvalidArgument, class Call>
void expect_refusal(const std::string& cause, const Call& call) {
  try {
    static_cast<void>(call());
    ADD_FAILURE() << "not refused: " << cause;
  } catch (const Exception& error) {
    EXPECT_NE(std::string(error.what()).find(cause), std::string::npos) << error.what();
  }
}

}  // namespace lytikos::test
