"""Geometry and colour, computed once; the SVG and TikZ templates only print them."""
