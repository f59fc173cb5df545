#include <lytikos/core/tuning.hpp>

namespace lytikos {

const Choices<Pipeline> pipeline_choices{{"auto", Pipeline::automatic},
                                         {"none", Pipeline::none},
                                         {"lookahead", Pipeline::lookahead},
                                         {"chunked", Pipeline::chunked},
                                         {"split", Pipeline::split}};

const Choices<PanelStrategy> panel_choices{
    {"auto", PanelStrategy::automatic},    {"device", PanelStrategy::device},
    {"host", PanelStrategy::host},         {"columns", PanelStrategy::columns},
    {"gathered", PanelStrategy::gathered}, {"whole", PanelStrategy::whole}};

const Choices<Kernels> kernels_choices{
    {"auto", Kernels::automatic}, {"vendor", Kernels::vendor}, {"portable", Kernels::portable}};

}  // namespace lytikos
