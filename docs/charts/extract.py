#!/usr/bin/env python3
"""Copies one chart out of a report, as an SVG file that carries its own style.

    docs/charts/extract.py study/report.html letter-recognition 2 > chart.svg

The second argument is the heading of a section, and the third counts its charts from 0.
"""

import re
import sys
from pathlib import Path


def chart(page: str, heading: str, number: int) -> str:
    style = page.split("<style>")[1].split("</style>")[0]
    section = page.split(f"<h2>{heading}</h2>")[1]
    svg: str = re.findall(r"<svg.*?</svg>", section, re.S)[number]
    opening, drawing = svg.split(">", 1)
    width = float(re.findall(r'viewBox="0 0 ([\d.]+)', opening)[0])
    own = "svg { background: var(--paper); font-family: system-ui, sans-serif }"
    opening += f' xmlns="http://www.w3.org/2000/svg" width="{1.4 * width:.0f}"'
    return f"{opening}><style>{style}{own}</style>{drawing}\n"


if __name__ == "__main__":
    sys.stdout.write(chart(Path(sys.argv[1]).read_text(), sys.argv[2], int(sys.argv[3])))
