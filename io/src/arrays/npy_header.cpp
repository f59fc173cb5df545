#include <algorithm>
#include <numeric>
#include <string_view>

#include <lytikos/core/error.hpp>
#include <lytikos/io/npy_header.hpp>

#include "io/internal/numbers.hpp"

namespace lytikos::io {
namespace {

constexpr std::string_view npy_magic = "\x93NUMPY";
constexpr std::size_t longest_header = 65535;
constexpr char own_byte_order = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '<' : '>';

std::string read_header_bytes(std::istream& file, std::size_t count) {
  std::string bytes(count, '\0');
  require(file.read(bytes.data(), static_cast<std::streamsize>(count)).good(),
          "the file ends within its .npy header");
  return bytes;
}

/// The value of a key of the dictionary: a quoted string or a tuple without its ends, or a word.
std::string value_of_key(const std::string& preamble, const std::string& key) {
  constexpr std::size_t none = std::string::npos;
  const std::size_t found =
      std::min(preamble.find("'" + key + "'"), preamble.find('"' + key + '"'));
  require(found != none, "the header has no '" + key + "'");
  const std::size_t begin = preamble.find_first_not_of(": ", found + key.size() + 2);
  require(begin != none, "the header has no value for '" + key + "'");
  const char opening = preamble[begin];
  require(opening != '[', "the array holds records, not numbers");
  if (opening != '(' && opening != '\'' && opening != '"') {
    return preamble.substr(begin, preamble.find_first_of(", }", begin) - begin);
  }
  const std::size_t end = preamble.find(opening == '(' ? ')' : opening, begin + 1);
  require(end != none, "the header's '" + key + "' does not end");
  return preamble.substr(begin + 1, end - begin - 1);
}

std::vector<Index> parse_shape(const std::string& tuple) {
  std::vector<std::string> words = split(tuple, ',');
  if (words.back().empty()) words.pop_back();
  std::vector<Index> shape;
  for (std::string& word : words) {
    if (!word.empty() && word.back() == 'L') word.pop_back();  // Python 2's long
    shape.push_back(to_integer(word).value_or(-1));
    require(shape.back() >= 0, "the header's shape (" + tuple + ") is not a list of sizes");
  }
  return shape;
}

/// Such as "f8", for any of NumPy's spellings of a type that is read; otherwise empty.
std::string type_code(const std::string& name) {
  for (const char* spellings :
       {"b1 ? bool", "i1 b int8", "i2 h int16", "i4 i int32", "i8 q int64", "u1 B uint8",
        "u2 H uint16", "u4 I uint32", "u8 Q uint64", "f2 e float16", "f4 f float32", "f8 d float64",
        "c8 F complex64", "c16 D complex128"}) {
    const std::vector<std::string> words = words_of(spellings);
    if (std::count(words.begin(), words.end(), name) != 0) return words.front();
  }
  return {};
}

}  // namespace

std::string NpyHeader::shape_text() const {
  std::string text;
  for (const Index size : shape) text.append(text.empty() ? "" : ", ").append(std::to_string(size));
  return "(" + text + (shape.size() == 1 ? ",)" : ")");
}

double NpyHeader::data_bytes() const {
  return std::accumulate(shape.begin(), shape.end(), static_cast<double>(element_bytes),
                         std::multiplies<double>());
}

void NpyHeader::for_each_run(const Box& box, const std::vector<Index>& strides,
                             const std::function<void(const Run&)>& visit) const {
  struct Axis {
    Index size, in_file, in_memory;
  };
  std::vector<Axis> axes;  // fastest first, each joined to the one before where both memories allow
  Index origin = 0, in_file = 1, runs = 1;
  Run run{0, 1, 0, 1};
  for (std::size_t k = 0; k < shape.size(); ++k) {
    const std::size_t axis = fortran_order ? k : shape.size() - 1 - k;
    if (box[axis].empty()) return;
    origin += box[axis].begin * in_file;
    if (run.count == 1 && in_file == 1) run.step = strides[axis];
    if (run.count == in_file && run.count * run.step == strides[axis] && axes.empty()) {
      run.count *= box[axis].size();
    } else {
      axes.push_back({box[axis].size(), in_file, strides[axis]});
      runs *= box[axis].size();
    }
    in_file *= shape[axis];
  }
  for (Index number = 0; number < runs; ++number) {
    run.first = origin;
    run.place = 0;
    Index rest = number;
    for (const Axis& axis : axes) {
      run.first += rest % axis.size * axis.in_file;
      run.place += rest % axis.size * axis.in_memory;
      rest /= axis.size;
    }
    visit(run);
  }
}

std::string read_npy_preamble(std::istream& file) {
  const std::string start = read_header_bytes(file, npy_magic.size() + 2);
  require(start.rfind("PK", 0) != 0, "this is an .npz archive: save one array with numpy.save");
  require(start.rfind(npy_magic, 0) == 0, "this is not an .npy file: write it with numpy.save");
  const int version = static_cast<unsigned char>(start[npy_magic.size()]);
  require(version >= 1 && version <= 3,
          "version " + std::to_string(version) + " of the .npy format is unknown");
  const std::string digits = read_header_bytes(file, version == 1 ? 2 : 4);
  std::size_t length = 0;
  for (auto digit = digits.rbegin(); digit != digits.rend(); ++digit) {
    length = 256 * length + static_cast<unsigned char>(*digit);
  }
  require(length <= longest_header,
          "the header claims a length of " + format_bytes(static_cast<double>(length)));
  return start + digits + read_header_bytes(file, length);
}

NpyHeader parse_npy_preamble(const std::string& preamble) {
  const std::string type = value_of_key(preamble, "descr");
  // Without a mark, the byte order is the machine's own.
  const std::string code = type_code(type.substr(type.find_first_of("<>|=") == 0 ? 1 : 0));
  require(!code.empty(), "the type '" + type +
                             "' is not bool, an integer, float16 to float64, or complex64 or 128");
  const std::string order = value_of_key(preamble, "fortran_order");
  require(order == "True" || order == "False", "the header's fortran_order is not True or False");
  return {code[0], std::stoi(code.substr(1)), type[0] == (own_byte_order == '<' ? '>' : '<'),
          order == "True", parse_shape(value_of_key(preamble, "shape"))};
}

std::string format_npy_preamble(const NpyHeader& header, Index least_bytes) {
  std::string text = std::string("{'descr': '") + own_byte_order + header.kind +
                     std::to_string(header.element_bytes) +
                     "', 'fortran_order': " + (header.fortran_order ? "True" : "False") +
                     ", 'shape': " + header.shape_text() + ", }";
  text.resize(larger<Index>(text.size(), least_bytes - npy_magic.size() - 5), ' ');
  // The elements start at a multiple of 64 bytes.
  text.append(63 - (npy_magic.size() + 4 + text.size()) % 64, ' ').append("\n");
  return std::string(npy_magic) + '\1' + '\0' + static_cast<char>(text.size() % 256) +
         static_cast<char>(text.size() / 256) + text;
}

}  // namespace lytikos::io
