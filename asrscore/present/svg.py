"""Charts as SVG, for a page that runs no script."""

import altair as alt
from markupsafe import Markup

from asrscore.present.palette import NEUTRAL

_AXES = {"labelColor": "currentColor", "titleColor": "currentColor", "titleFontWeight": 400, "labelFontSize": 11}
_GRID = {"gridColor": NEUTRAL, "gridOpacity": 0.25, "domain": False, "ticks": False}


def svg(chart: alt.LayerChart, width: int = 520) -> Markup:
    import vl_convert

    spec = chart.to_dict(validate=False) | {
        "width": width,
        "background": None,
        "config": {"axis": _AXES | _GRID, "legend": {"labelColor": "currentColor"}, "view": {"stroke": None}},
    }
    return Markup(vl_convert.vegalite_to_svg(spec, allowed_base_urls=[]))
