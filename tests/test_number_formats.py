from datetime import date, datetime, time, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.styles.numbers import BUILTIN_FORMATS

from asrscore.read.number_formats import shown

EVENING = datetime(2024, 3, 4, 19, 45, 7)


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (None, "0%", ""),
        (" 007 ", "0.00", " 007 "),
        (True, "General", "TRUE"),
        (False, "0", "FALSE"),
        (7.0, "General", "7"),
        (0.1 + 0.2, "General", "0.3"),
        (1e-7, "General", "0.0000001"),
        (12345678901234567890, "General", "12345678901234567890"),
        (1e23, "General", "100000000000000000000000"),
        (7.0, "@", "7"),
        (2.5, 'General" mg"', "2.5 mg"),
        (0.5, "0%", "50%"),
        (0.0725, "0.0%", "7.3%"),
        (2.5, "0", "3"),
        (1.005, "0.00", "1.01"),
        (0.5, "#.0#", ".5"),
        (7, "000", "007"),
        (20, '"$"#,##0', "$20"),
        (-20, "$#,##0", "-$20"),
        (1250.5, "[$$-409]#,##0.00", "$1,250.50"),
        (20, r"#,##0\ [$€-407]", "20 €"),
        (20, '0 "{a;b}"', "20 {a;b}"),
        (-20, BUILTIN_FORMATS[6], "($20)"),
        (1250.5, BUILTIN_FORMATS[44], "$1,250.50"),
        (0, BUILTIN_FORMATS[43], "-"),
        (-0.001, "0.0", "0.0"),
        (1250000, '0.0,,"M"', "1.3M"),
        (5551234, "[<=9999999]###-####;(###) ###-####", "555-1234"),
        (2125551234, "[<=9999999]###-####;(###) ###-####", "(212) 555-1234"),
        (0.5, "# ?/?", "1/2"),
        (2.75, r"#\ ??/??", "2 3/4"),
        (1.99, "# ?/?", "2"),
        (1.5, "?/?", "3/2"),
        (0.5, "# ?/8", "4/8"),
        (12345, "0.00E+00", "1.23E+04"),
        (0.09999, "0.00E+00", "1.00E-01"),
        (time(7, 45), "h:mm", "7:45"),
        (time(7, 44, 59, 999000), "hh:mm", "07:45"),
        (time(0, 5), "[$-409]h:mm AM/PM;@", "12:05 AM"),
        (time(0, 1, 2, 340000), BUILTIN_FORMATS[47], "01:02.3"),
        (EVENING, "h:mm AM/PM", "7:45 PM"),
        (EVENING, BUILTIN_FORMATS[14], "3/4/2024"),
        (EVENING, BUILTIN_FORMATS[22], "3/4/2024 19:45"),
        (EVENING, "d-mmm", "4-Mar"),
        (EVENING, "DD.MM.YY", "04.03.24"),
        (EVENING, "yyyy-mm-dd hh:mm:ss", "2024-03-04 19:45:07"),
        (date(2024, 3, 4), "[$-F800]dddd, mmmm d, yyyy", "Monday, March 4, 2024"),
        (date(2024, 3, 4), 'yyyy"年"m"月"d"日"', "2024年3月4日"),
        (timedelta(hours=26, minutes=5), "[h]:mm", "26:05"),
        (timedelta(minutes=-90), "[h]:mm", "-1:30"),
        (timedelta(minutes=75, seconds=3), "[mm]:ss", "75:03"),
    ],
)
def test_a_cell_reads_as_it_is_shown(value, number_format, text):
    assert shown(value, number_format) == text


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (12.0, "[DBNum1]0.0", "12"),
        (12.5, '0 "open', "12.5"),
        (12345, "##0.0E+0", "12345"),
        (12, "h:mm", "12"),
        (time(7, 45), "m/d/yy", "07:45:00"),
        (EVENING, "0.00", "2024-03-04 19:45:07"),
        (EVENING, "ggge", "2024-03-04 19:45:07"),
    ],
)
def test_a_format_that_is_not_understood_gives_the_plain_value(value, number_format, text):
    assert shown(value, number_format) == text


@given(
    st.integers() | st.floats() | st.datetimes() | st.times() | st.timedeltas(),
    st.sampled_from(list(BUILTIN_FORMATS.values())) | st.text('0#?.,%/ ;"\\[]{}<=1$-_*@E+ymdhs'),
)
def test_no_cell_is_refused(value, number_format):
    assert isinstance(shown(value, number_format), str)
