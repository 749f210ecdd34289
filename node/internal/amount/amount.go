// Package amount words the limits that an owner sets, for the errors that cite them.
package amount

import (
	"math"
	"strconv"
)

// Bytes gives a size in the largest unit that it fills, to two decimals at most. The
// flags for sizes read it back.
func Bytes(n int64) string {
	size, units := float64(n), []string{"B", "KiB", "MiB", "GiB", "TiB"}
	for ; size >= 1<<10 && len(units) > 1; units = units[1:] {
		size /= 1 << 10
	}
	return strconv.FormatFloat(math.Round(100*size)/100, 'f', -1, 64) + " " + units[0]
}
