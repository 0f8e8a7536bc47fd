package main

import "fmt"

// drawChart returns an SVG image with one bar for each result.
func drawChart(results []result, files int) []byte {
	const width, left, barRoom, top, step = 720, 250, 400, 52, 36
	largest := 1.0
	for _, r := range results {
		largest = max(largest, r.ratio)
	}
	unit, bottom := barRoom/largest, top+step*len(results)
	svg := fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="14" fill="#222">
<rect width="100%%" height="100%%" fill="#fff"/>
<text x="16" y="28" font-weight="bold">Times faster or smaller than temoto/robotstxt, over %d files</text>
`, width, bottom+30, files)
	for i, r := range results {
		y, length := top+step*i, r.ratio*unit
		svg = fmt.Appendf(svg, `<text x="%d" y="%d" text-anchor="end">%s</text>
<rect x="%d" y="%d" width="%.1f" height="24" fill="#2a6fb0"/>
<text x="%.1f" y="%d">%s</text>
`, left-10, y+17, r.measure, left, y, length, left+length+8, y+17, times(r.ratio))
	}
	return fmt.Appendf(svg, `<path d="M%.1f %dV%d" stroke="#d9822b" stroke-width="2"/>
<text x="%.1[1]f" y="%[4]d" text-anchor="middle" font-size="12">temoto</text>
</svg>
`, left+unit, top-6, bottom, bottom+16)
}
