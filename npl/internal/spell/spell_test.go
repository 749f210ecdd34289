package spell

import "testing"

func TestTheNearestNameIsSuggestedIfItIsNear(t *testing.T) {
	names := []string{"inputs", "outputs", "min", "max", "größe"}
	for typed, want := range map[string]string{
		"input": "inputs", "OUTPUTS": "outputs", "ipnuts": "inputs", "mxa": "max", "grösse": "größe", "colour": "", "": "", "zz": "",
	} {
		if got := Nearest(typed, names); got != want {
			t.Errorf("for %q it suggests %q, want %q", typed, got, want)
		}
	}
}
