package main

import (
	"maps"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"paranode/cmd/paranode/internal/kubo"
)

func TestALineHasMediansSpreadsAndMarksAMiss(t *testing.T) {
	rate := row{name: "n", work: "w", baseline: "b", unit: perSecond, target: 1.2}
	cost := row{name: "n", work: "w", baseline: "b", unit: microseconds, target: 1}
	for _, c := range []struct {
		row     row
		results []result
		want    string
	}{
		{rate, []result{{1_234_567, 1e6}, {500, 1000}, {44_000, 40_000}},
			"| `n` | w | 44,000/s (500 to 1,230,000) | b | 40,000/s (1,000 to 1,000,000) | **1.1× (0.5 to 1.23)** | 1.2× |"},
		{cost, []result{{40e-6, 80e-6}, {60e-6, 80e-6}}, "| `n` | w | 50 µs (40 to 60) | b | 80 µs | 1.67× (1.33 to 2) | 1× |"},
	} {
		if got := c.row.line(c.results); got != c.want {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
	}
}

func TestSidesTakeTurnsAtGoingFirstAndStopInBetween(t *testing.T) {
	var happened []string
	l := &lab{}
	side := func(name string, figure float64) func() float64 {
		return func() float64 {
			happened = append(happened, name)
			l.later(func() { happened = append(happened, "stop") })
			return figure
		}
	}
	results, err := l.measure(row{prepare: func(l *lab) round { return l.inTurn(side("ours", 1), side("theirs", 2)) }}, 2, t.Output())
	if got := strings.Join(happened, " "); err != nil || got != "ours stop theirs stop theirs stop ours stop" || !slices.Equal(results, []result{{1, 2}, {1, 2}}) {
		t.Errorf("%s: %v, %v", got, results, err)
	}
}

func TestAMissingMetricFailsTheRowAndCleansUp(t *testing.T) {
	cleaned := false
	_, err := new(lab).measure(row{prepare: func(l *lab) round {
		l.later(func() { cleaned = true })
		return func() result { return result{ours: metric("msgs/s", 1)(metrics{"ns/op": 1})} }
	}}, 1, t.Output())
	if err == nil || !strings.Contains(err.Error(), "no msgs/s") || !cleaned {
		t.Errorf("%v; cleaned: %v", err, cleaned)
	}
}

// The drivers check their own work, so a tiny run shows that they still fit the programs.
func TestEveryDriverRuns(t *testing.T) {
	for _, program := range []string{erlang, kubo.Program} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skipf("%v: install it, as .ci/run does", err)
		}
	}
	names := []string{"processes", "ask", "cores", "publish-small", "fetch-small", "republish", "first-frame"}
	o := options{rows: regexp.MustCompile("^(" + strings.Join(names, "|") + ")$"), rounds: 1, scale: 0.002}
	var table strings.Builder
	if err := compare(t.Context(), "../../../..", o, &table, t.Output()); err != nil {
		t.Fatal(err)
	}
	for _, name := range names {
		if !strings.Contains(table.String(), "| `"+name+"` |") {
			t.Errorf("no row %s in:\n%s", name, &table)
		}
	}
}

const benchmarkOutput = "cpu: 2 cores\nBenchmarkOneGroup/literal-2 \t 12\t 9.5e+07 ns/op\t 465000 msgs/s\nPASS\n"

func TestMetricsAreReadByUnit(t *testing.T) {
	if got := readMetrics(benchmarkOutput); !maps.Equal(got, metrics{"ns/op": 9.5e7, "msgs/s": 465_000}) {
		t.Error(got)
	}
}

func FuzzReadMetrics(f *testing.F) {
	f.Add(benchmarkOutput)
	f.Fuzz(func(t *testing.T, output string) {
		for name := range readMetrics(output) {
			if !strings.Contains(output, name) {
				t.Errorf("%q is not in the output", name)
			}
		}
	})
}
