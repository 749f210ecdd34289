// Command compare measures Paranode beside its baselines, each side in turn, and
// prints the table of docs/performance.md. Run it from the root of the repository:
//
//	go run ./cmd/paranode/internal/compare
//
// A row whose baseline is not installed is skipped with a message. Everything
// runs on loopback or on a simulated network.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"regexp"
	"syscall"
)

// options are the command's flags.
type options struct {
	rows   *regexp.Regexp
	rounds int
	scale  float64
}

func main() {
	o := options{rows: regexp.MustCompile("")}
	flag.Func("rows", "measure only the rows whose `name` matches this regular expression", func(text string) (err error) {
		o.rows, err = regexp.Compile(text)
		return err
	})
	flag.IntVar(&o.rounds, "rounds", 5, "how often each side is measured")
	flag.Float64Var(&o.scale, "scale", 1, "multiplies the size of the work; the table still names the usual size")
	flag.Parse()
	if o.rounds < 1 || !(o.scale > 0) || flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := compare(ctx, ".", o, os.Stdout, os.Stderr)
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "compare:", err)
		os.Exit(1)
	}
}

// compare writes the table to out, a row as soon as it is measured. A missed target is
// a result; a row that cannot be measured is an error, and the others go on.
func compare(ctx context.Context, repository string, o options, out, progress io.Writer) error {
	dir, err := os.MkdirTemp("", "paranode-compare")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	fmt.Fprint(out, heading)
	var failures []error
	matched := false
	for _, r := range rows {
		if !o.rows.MatchString(r.name) || ctx.Err() != nil {
			continue
		}
		matched = true
		if _, err := exec.LookPath(r.needs); r.needs != "" && err != nil {
			fmt.Fprintf(progress, "%s: skipped, since %s is not installed\n", r.name, r.needs)
			continue
		}
		l := &lab{ctx: ctx, repository: repository, dir: dir, scale: o.scale}
		results, err := l.measure(r, o.rounds, progress)
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", r.name, err))
			continue
		}
		fmt.Fprintln(out, r.line(results))
	}
	if !matched {
		failures = append(failures, fmt.Errorf("no row's name matches %q", o.rows))
	}
	return errors.Join(failures...)
}
