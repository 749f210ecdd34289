package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"paranode/cmd/paranode/internal/terminal"
	"paranode/node"
	"paranode/npl"
)

// maxEntryLines may make one entry, which is parsed again at each.
const maxEntryLines = 1000

func (a *app) replCommand() *cobra.Command {
	var group string
	cmd := &cobra.Command{
		Use:   "repl [LINK/]PATH",
		Short: "Type Lua into a neuron that runs on this node",
		Long: `Opens a Lua prompt on a live neuron of the home's running node: one of a group
that it hosts, or of the world that it plays. LINK is needed only if several
worlds there have PATH.

An expression shows its values, and an unfinished statement takes more lines.
Each entry is an activation of the neuron, with its globals, so what it changes
is kept as any other state. Ctrl-C drops an entry, and Ctrl-D leaves.

From a pipe each entry runs in turn, and the exit status is 1 if any has failed.`,
		Example: "  paranode repl server/counter.npl\n  echo 'count = 0' | paranode repl 'para://k51…/server/counter.npl'",
		Args:    takes("PATH"),
		RunE: a.does(func(ctx context.Context, args []string) error {
			home, _, err := a.homeDir()
			if err != nil {
				return err
			}
			r := &repl{out: a.out, node: node.Client{Home: home}, entry: node.Entry{Neuron: pathInWorld(args[0]), Group: group}}
			if err = r.run(ctx); errors.Is(err, node.ErrNoNode) {
				err = fmt.Errorf("cannot reach %s: no node is running in %s: start dev, play, publish or join first, or give its home with --home", args[0], home)
			}
			return err
		}),
	}
	cmd.Flags().StringVar(&group, "group", "", "use the copy of a library that hosted group `NAME` has loaded")
	return cmd
}

// repl gathers lines into entries, and shows what comes of each.
type repl struct {
	out   *terminal.Output
	node  node.Client
	entry node.Entry
	// begun are the lines of an entry that needs more.
	begun  []string
	failed bool
}

func (r *repl) run(ctx context.Context) error {
	at, err := r.node.Evaluate(ctx, r.entry)
	if err != nil {
		return err
	}
	// Another world may start meanwhile.
	r.entry.Neuron = npl.Link{Namespace: at.World, Path: at.Neuron}.String()
	read := func() error { return r.readPipe(ctx) }
	if terminal.Typed(os.Stdin) {
		editor := terminal.NewLineEditor(os.Stdin)
		defer editor.Close()
		r.out.Hint("Lua in %s. Ctrl-D leaves.", r.entry.Neuron)
		read = func() error { return r.readTyped(ctx, editor, at.Neuron) }
	}
	// A read of stdin cannot be cancelled, so this may last until the process ends.
	ended := make(chan error, 1)
	go func() { ended <- read() }()
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
		return nil
	}
}

func (r *repl) readTyped(ctx context.Context, editor *terminal.LineEditor, path string) error {
	for {
		prompt := path + "> "
		if len(r.begun) > 0 {
			prompt = ">> "
		}
		switch line, err := editor.ReadLine(prompt); {
		case errors.Is(err, terminal.ErrAbandoned):
			r.begun = nil
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		default:
			// The person may try again once the node or the group is back.
			if err := r.take(ctx, line); err != nil {
				r.out.Fail(err)
			}
		}
	}
}

func (r *repl) readPipe(ctx context.Context) error {
	var stopped error
	err := eachLine(os.Stdin, func(line string) {
		if stopped == nil && len(line) >= maxInputLine-len("\ufeff") {
			stopped = fmt.Errorf("cannot read the code: a line is over the limit of %d KiB: split it", maxInputLine>>10)
		}
		for part := range strings.SplitSeq(line, "\r") { // which alone ends a line in Lua too
			if stopped == nil {
				stopped = r.take(ctx, part)
			}
		}
	})
	if err = errors.Join(err, stopped); err == nil && len(r.begun) > 0 {
		err = r.evaluate(ctx) // which says what is missing
	}
	if err == nil && r.failed {
		return errReported
	}
	return err
}

func (r *repl) take(ctx context.Context, line string) error {
	if len(r.begun) == 0 && strings.TrimSpace(line) == "" {
		return nil
	}
	if r.begun = append(r.begun, line); !npl.Unfinished(strings.Join(r.begun, "\n")) {
		return r.evaluate(ctx)
	}
	if len(r.begun) == maxEntryLines {
		r.begun = nil
		return fmt.Errorf("cannot read the code: an entry is over the limit of %d lines: put it in a file of the world", maxEntryLines)
	}
	return nil
}

func (r *repl) evaluate(ctx context.Context) error {
	r.entry.Code, r.begun = strings.Join(r.begun, "\n"), nil
	result, err := r.node.Evaluate(ctx, r.entry)
	if err != nil {
		return err
	}
	if r.failed = r.failed || result.Error != ""; r.out.JSON {
		r.out.Result(result)
		return nil
	}
	for _, line := range result.Printed {
		r.out.Report(nil, line)
	}
	if len(result.Values) > 0 {
		r.out.Report(nil, strings.Join(result.Values, "\t"))
	}
	if result.Error != "" {
		r.out.Say("%s", result.Error)
	}
	return nil
}
