// Package spell finds the name that someone meant to type.
package spell

import "strings"

// maxLength bounds the work: nothing longer is a slip of the hand.
const maxLength = 256

// Nearest gives the first of the names that is closest to typed, or "" if none is
// close. Letter case counts for nothing, and one letter in three may be wrong, up to three.
func Nearest(typed string, names []string) string {
	if len(typed) > maxLength {
		return ""
	}
	letters := []rune(strings.ToLower(typed))
	best, fewest := "", min(max(len(letters)/3, 1), 3)+1
	for _, name := range names {
		other := []rune(strings.ToLower(name))
		if max(len(other)-len(letters), len(letters)-len(other)) >= fewest {
			continue
		}
		if n := slips(letters, other); n < fewest {
			best, fewest = name, n
		}
	}
	return best
}

// Slip says whether two names differ by at most one letter, or by one swap.
func Slip(a, b string) bool {
	return len(a)+len(b) <= 2*maxLength && slips([]rune(strings.ToLower(a)), []rune(strings.ToLower(b))) <= 1
}

// slips counts the letters added, left out, changed, or swapped with a neighbour.
func slips(a, b []rune) int {
	older, old, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, old, row = old, row, older
		row[0] = i + 1
		for j := range b {
			changed := old[j]
			if a[i] != b[j] {
				changed++
			}
			row[j+1] = min(changed, old[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
