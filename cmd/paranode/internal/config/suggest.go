package config

import (
	"strings"

	"github.com/spf13/pflag"
)

// maxSlips is how many letters of a key may be wrong for a flag to be suggested.
const maxSlips = 2

func suggest(key string, flags *pflag.FlagSet) string {
	key = strings.ReplaceAll(strings.ToLower(strings.TrimLeft(key, "-")), "_", "-")
	best, fewest := "", maxSlips+1
	consider := func(name string) {
		if n := slips(key, name); n < fewest {
			best, fewest = name, n
		}
	}
	consider("format")
	flags.VisitAll(func(flag *pflag.Flag) { consider(flag.Name) })
	if best == "" {
		return "the keys are the flags that `paranode --help` lists"
	}
	return "did you mean " + best + "?"
}

// slips is the edit distance.
func slips(typed, name string) int {
	row := make([]int, len(name)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(typed) {
		diagonal := row[0]
		row[0]++
		for j := range len(name) {
			if typed[i] != name[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(name)]
}
