// The files of scipy.sparse.save_npz.
#pragma once

#include <memory>

#include <lytikos/io/entry_parser.hpp>

namespace lytikos::io {

constexpr bool has_libzip = LYTIKOS_HAS_LIBZIP;

/// It exists only with has_libzip.
std::unique_ptr<EntryParser> scipy_parser(const std::string& path);

}  // namespace lytikos::io
