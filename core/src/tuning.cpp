#include <lytikos/core/tuning.hpp>

namespace lytikos {

const ChoiceSetting<Pipeline> pipeline_setting{
    {"pipeline", "Pipeline", "What runs beside the update of the trailing matrix"},
    {{"auto", Pipeline::automatic},
     {"none", Pipeline::none},
     {"lookahead", Pipeline::lookahead},
     {"chunked", Pipeline::chunked},
     {"split", Pipeline::split}}};

const ChoiceSetting<PanelStrategy> panel_setting{{"panel", "Panel", "How panels are factored"},
                                                 {{"auto", PanelStrategy::automatic},
                                                  {"device", PanelStrategy::device},
                                                  {"host", PanelStrategy::host},
                                                  {"columns", PanelStrategy::columns},
                                                  {"gathered", PanelStrategy::gathered},
                                                  {"whole", PanelStrategy::whole}}};

const ChoiceSetting<Kernels> kernels_setting{
    {"kernels", "Kernels", "Whose BLAS and LAPACK do the work"},
    {{"auto", Kernels::automatic}, {"vendor", Kernels::vendor}, {"portable", Kernels::portable}}};

}  // namespace lytikos
