#include "tests/emulator/ptx/fat_binary.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include <elf.h>
#include <zstd.h>

#include "tests/emulator/stop.hpp"

namespace lytikos::emulator {
namespace {

struct Header {
  std::uint32_t magic;
  std::uint16_t version;
  std::uint16_t header_bytes;
  std::uint64_t payload_bytes;
};

struct Wrapper {
  std::uint32_t magic;
  std::uint32_t version;
  const Header* header;
};

struct Entry {
  static constexpr std::uint16_t ptx_kind = 1;

  std::uint16_t kind;
  std::uint16_t version;
  std::uint32_t header_bytes;
  std::uint64_t payload_bytes;
  std::uint32_t unused[3];
  std::uint32_t capability;
};

/// A record of the section .nv.info. A record of variable length is followed by its payload.
struct Attribute {
  static constexpr std::uint8_t variable_length = 4, stack_size = 0x12, register_count = 0x2F;

  std::uint8_t format;
  std::uint8_t kind;
  std::uint16_t payload_bytes;
  std::uint32_t symbol;
  std::uint32_t value;
};

template <class T>
const T* at_offset(const void* base, std::size_t offset) {
  return reinterpret_cast<const T*>(static_cast<const char*>(base) + offset);
}

std::vector<const Entry*> entries_of(const void* wrapper) {
  const Header* header = static_cast<const Wrapper*>(wrapper)->header;
  std::vector<const Entry*> entries;
  for (std::size_t offset = 0; offset < header->payload_bytes;) {
    entries.push_back(at_offset<Entry>(header, header->header_bytes + offset));
    offset += entries.back()->header_bytes + entries.back()->payload_bytes;
  }
  return entries;
}

std::string contents_of(const Entry* entry) {
  const char* payload = at_offset<char>(entry, entry->header_bytes);
  if (*at_offset<std::uint32_t>(payload, 0) != ZSTD_MAGICNUMBER)
    return {payload, entry->payload_bytes};
  const std::size_t packed = ZSTD_findFrameCompressedSize(payload, entry->payload_bytes);
  std::string contents(ZSTD_getFrameContentSize(payload, packed), '\0');
  ZSTD_decompress(contents.data(), contents.size(), payload, packed);
  return contents;
}

void read_resources(const std::string& cubin, DeviceCode& code) {
  if (!cubin.starts_with(ELFMAG)) stop("the program's device code is not that of CUDA 13");
  const auto* elf = at_offset<Elf64_Ehdr>(cubin.data(), 0);
  const std::span sections(at_offset<Elf64_Shdr>(elf, elf->e_shoff), elf->e_shnum);
  const auto name = [&](std::size_t table, std::size_t offset) {
    return std::string_view(at_offset<char>(elf, sections[table].sh_offset + offset));
  };
  for (const Elf64_Shdr& section : sections) {
    if (name(elf->e_shstrndx, section.sh_name) != ".nv.info") continue;
    const Elf64_Shdr& symbols = sections[section.sh_link];
    for (std::size_t offset = 0; offset < section.sh_size;) {
      const auto& attribute = *at_offset<Attribute>(elf, section.sh_offset + offset);
      offset += 4;
      if (attribute.format != Attribute::variable_length) continue;
      offset += attribute.payload_bytes;
      const bool is_stack = attribute.kind == Attribute::stack_size;
      if (!is_stack && attribute.kind != Attribute::register_count) continue;
      const Elf64_Sym& symbol = at_offset<Elf64_Sym>(elf, symbols.sh_offset)[attribute.symbol];
      Resources& resources = code.resources[std::string(name(symbols.sh_link, symbol.st_name))];
      (is_stack ? resources.stack_bytes : resources.registers) = static_cast<int>(attribute.value);
    }
  }
}

}  // namespace

DeviceCode unpack_fat_binary(const void* wrapper) {
  DeviceCode code;
  for (const Entry* entry : entries_of(wrapper)) {
    if (entry->kind == Entry::ptx_kind) code.ptx = contents_of(entry);
    else read_resources(contents_of(entry), code);
  }
  return code;
}

int capability_of_fat_binary(const void* wrapper) {
  std::uint32_t highest = 0;
  for (const Entry* entry : entries_of(wrapper)) highest = std::max(highest, entry->capability);
  return static_cast<int>(highest);
}

}  // namespace lytikos::emulator
