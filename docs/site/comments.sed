# Shows Doxygen the comments that it would otherwise skip.

# The comment at the top of a C++ header describes the file.
1,/^#(pragma|ifndef)/ {
  1s|^// |/// \\file\n/// \\brief |
  s|^//( \|$)|///\1|
}

# The C header has plain comments.
1s|^/\* |/** \\file\n * \\brief |
/NOLINT/d
/^\/\* [^.]* \*\/$/d
s|([;,]) +/\* |\1 /**< |
s|^( *)/\* |\1/** |
