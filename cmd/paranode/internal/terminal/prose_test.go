package terminal

import "testing"

func TestAWrappedLineCannotPassForAnother(t *testing.T) {
	for line, want := range map[string]string{
		"<Eve> says: hi":               "<Eve> says: hi",
		"<Eve> says: hi [host] Go out": "<Eve> says: hi\n    [host] Go\n    out",
		"12345678901234567890":         "12345678901234\n    567890",
		"語語語語語語語語":                     "語語語語語語語\n    語",
	} {
		if got := wrap(line, 14); got != want {
			t.Errorf("%q gives %q", line, got)
		}
	}
}
