package terminal

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
	"testing/synctest"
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
	o.Logger().With("peer", "12D3").Error("a.npl:1: x\x1b\nparanode: forged")
	if want := "a.npl:1: x\\x1b\n  paranode: forged; peer: 12D3\n"; stderr.String() != want {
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

func TestLinesPassAboveAWatchedBar(t *testing.T) {
	const bar = "[===---------] Fetching"
	wipe := "\r" + strings.Repeat(" ", len(bar)) + "\r"
	for seen, want := range map[bool]string{true: "early\n" + bar + wipe + "late\n" + bar + wipe, false: "early\nlate\n"} {
		synctest.Test(t, func(t *testing.T) {
			o, _, stderr := watched(seen)
			stop := o.Watch(func() (string, float64) { return "Fetching", 0.25 })
			time.Sleep(longTransfer / 2)
			o.Say("early")
			time.Sleep(longTransfer)
			o.Say("late")
			if stop(); stderr.String() != want {
				t.Errorf("got %q, want %q", stderr, want)
			}
		})
	}
}

func TestBytes(t *testing.T) {
	for n, want := range map[int64]string{0: "0 B", 1023: "1023 B", 1536: "1.5 KiB", 5 << 30: "5.0 GiB", 1 << 50: "1024.0 TiB"} {
		if got := Bytes(n); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
