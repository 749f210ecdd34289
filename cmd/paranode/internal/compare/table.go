package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

const heading = `| row | work | ours | baseline | its figure | our speed over its | target |
|---|---|---|---|---|---|---|
`

// A unit says how figures are written, and which way is faster.
type unit struct {
	symbol string
	// per is how much of the measured quantity makes one of the symbol.
	per    float64
	isRate bool
}

var (
	seconds      = unit{symbol: " s", per: 1}
	milliseconds = unit{symbol: " ms", per: 1e-3}
	microseconds = unit{symbol: " µs", per: 1e-6}
	perSecond    = unit{symbol: "/s", per: 1, isRate: true}
	kilobits     = unit{symbol: " kbit/s", per: 1}
	times        = unit{symbol: "×", per: 1}
)

// A result is one round's figures: a rate, or a cost such as seconds.
type result struct{ ours, baseline float64 }

// speed is above 1 when ours is the better.
func (u unit) speed(r result) float64 {
	if u.isRate {
		return r.ours / r.baseline
	}
	return r.baseline / r.ours
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// spread writes the median, and the least and greatest if they differ.
func (u unit) spread(values []float64) string {
	text := threeDigits(median(values)/u.per) + u.symbol
	if least, greatest := threeDigits(slices.Min(values)/u.per), threeDigits(slices.Max(values)/u.per); least != greatest {
		text += " (" + least + " to " + greatest + ")"
	}
	return text
}

// threeDigits rounds to three significant digits, with commas between thousands.
func threeDigits(value float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', 3, 64), 64) // it reads what it wrote
	text := strconv.FormatFloat(rounded, 'f', -1, 64)
	for at := len(text) - 3; math.Abs(rounded) >= 1000 && at > 0; at -= 3 {
		text = text[:at] + "," + text[at:]
	}
	return text
}

// line is the row in Markdown. The ratio is the median of each round's own, so that
// a machine whose speed drifts disturbs it least. It is bold if it misses the target.
func (r row) line(results []result) string {
	var ours, baseline, speeds []float64
	for _, one := range results {
		ours, baseline, speeds = append(ours, one.ours), append(baseline, one.baseline), append(speeds, r.unit.speed(one))
	}
	ratio, target := times.spread(speeds), ""
	if r.target > 0 {
		target = threeDigits(r.target) + times.symbol
	}
	if median(speeds) < r.target {
		ratio = "**" + ratio + "**"
	}
	return "| " + strings.Join([]string{fmt.Sprintf("`%s`", r.name), r.work, r.unit.spread(ours), r.baseline, r.unit.spread(baseline), ratio, target}, " | ") + " |"
}
