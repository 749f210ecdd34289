package terminal

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
	"time"

	"paranode/assets"
)

const hostile = "мир\t\x1b]0;title\a\r\u009b\u202e\xff"

func watched(seen bool) (o *Output, stdout, stderr *bytes.Buffer) {
	stdout, stderr = &bytes.Buffer{}, &bytes.Buffer{}
	return &Output{stdout: stdout, stderr: stderr, stdoutSeen: seen, stderrSeen: seen}, stdout, stderr
}

func TestPrintIsTextOnATerminalAndBytesInAPipe(t *testing.T) {
	for seen, want := range map[bool]string{true: `мир` + "\t" + `\x1b]0;title\x07\x0d\u009b\u202e\xff`, false: hostile} {
		o, stdout, _ := watched(seen)
		if o.Print(hostile); stdout.String() != want+"\n" {
			t.Errorf("got %q, want %q", stdout, want)
		}
	}
}

func TestAResultIsSafeAndStillTheSameJSON(t *testing.T) {
	o, stdout, _ := watched(false)
	text := strings.ToValidUTF8(hostile, "") + "\x7f<&>"
	o.Result(text)
	var back string
	if err := json.Unmarshal(stdout.Bytes(), &back); err != nil || back != text || Clean(stdout.String()) != stdout.String() {
		t.Errorf("got %q, %v", stdout, err)
	}
}

func TestALogLineCannotForgeAnother(t *testing.T) {
	o, _, stderr := watched(false)
	o.Logger().With("peer", "p").Error("a.npl:1: x\x1b\nparanode: forged")
	if want := "a.npl:1: x\\x1b\n  paranode: forged; peer: p\n"; stderr.String() != want {
		t.Errorf("got %q, want %q", stderr, want)
	}
}

func TestOnlyALongTransferOnATerminalGetsABar(t *testing.T) {
	for _, c := range []struct {
		seen  bool
		taken time.Duration
		want  bool
	}{{true, longTransfer, true}, {true, -time.Hour, false}, {false, longTransfer, false}} {
		o, _, _ := watched(c.seen)
		bar := o.Progress("Fetching")
		bar.began = bar.began.Add(-c.taken)
		bar.Update(assets.Progress{Done: 1, Total: 2})
		if bar.End(); (bar.bar != nil) != c.want {
			t.Errorf("%+v: got the opposite", c)
		}
	}
}
