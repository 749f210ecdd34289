package terminal

import (
	"strings"
	"testing"
)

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

func TestALogEntryCannotPassForTalk(t *testing.T) {
	var stderr strings.Builder
	log := (&Output{stderr: &stderr, Talking: true}).Logger()
	log.Info("-- Type yes.npl: to go on\n-- or else")
	log.Info("main.npl: fine")
	if got := stderr.String(); got != "| -- Type yes.npl: to go on\n  -- or else\nmain.npl: fine\n" {
		t.Errorf("got %q", got)
	}
}
