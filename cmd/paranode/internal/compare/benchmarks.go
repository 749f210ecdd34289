package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// metrics are what a Go benchmark reported, by unit.
type metrics map[string]float64

// readMetrics finds the pairs of a value and a unit that follow a benchmark's name and count.
func readMetrics(output string) metrics {
	found := metrics{}
	for line := range strings.Lines(output) {
		fields := strings.Fields(line)
		for i := 2; i+1 < len(fields) && strings.HasPrefix(line, "Benchmark"); i += 2 {
			if value, err := strconv.ParseFloat(fields[i], 64); err == nil {
				found[fields[i+1]] = value
			}
		}
	}
	return found
}

// A figure is one side of a benchmark.
type figure func(metrics) float64

func metric(name string, factor float64) figure {
	return func(m metrics) float64 {
		if !(m[name] > 0) {
			failf("the benchmark gave no %s, but %v", name, m)
		}
		return m[name] * factor
	}
}

func fixed(value float64) figure { return func(metrics) float64 { return value } }

// goTest runs a package's tests with the flags.
func (l *lab) goTest(pkg string, flags ...string) string {
	cmd := exec.CommandContext(l.ctx, l.build(pkg, "test", "-c"), flags...)
	cmd.Dir = filepath.Join(l.repository, pkg)
	return output(cmd)
}

// benchmark is a row that needs a package's insides, so its own benchmark has the sides take turns.
func benchmark(pkg, name string, ours, baseline figure) func(*lab) round {
	return func(l *lab) round {
		return func() result {
			m := readMetrics(l.goTest(pkg, "-test.run=^$", "-test.bench=^Benchmark"+name, fmt.Sprint("-scale=", l.scale)))
			return result{ours(m), baseline(m)}
		}
	}
}

// resolveNames reads a test's log, since virtual time is not for benchmarks.
func resolveNames(l *lab) round {
	return func() result {
		log := l.goTest("dht", "-test.run=^TestFigures$", "-test.v", "-lookups=500", "-nodes="+strconv.Itoa(l.scaled(50)))
		wait := regexp.MustCompile(`wait: .* median (\S+),`).FindStringSubmatch(log)
		if wait == nil {
			failf("no median wait in:\n%s", log)
		}
		return result{must(time.ParseDuration(wait[1])).Seconds(), 3 * homeLine.RoundTrip.Seconds()}
	}
}
