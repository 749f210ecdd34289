package home

import (
	"regexp"
	"strings"
	"testing"
)

func TestAnyNameHasAFileOfItsOwn(t *testing.T) {
	legal, taken := regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{15,40}$`), map[string]bool{}
	for _, name := range []string{"", "a", "A", "../../a", "\tsteward", "con", "a-", "\xff", strings.Repeat("é", 500), strings.Repeat("a", 500)} {
		file := fileName(name)
		if !legal.MatchString(file) || taken[file] {
			t.Errorf("%q has the file %q", name, file)
		}
		taken[file] = true
	}
}
