package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"paranode/cmd/paranode/internal/terminal"
	"paranode/node"
)

const worldArgument = "DIR, LINK or NAME"

func (a *app) releasesCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "releases DIR|LINK|NAME",
		Short: "List what has been published of a world",
		Long: `Lists the releases that this home has published of a world, oldest first: the
sequence number, release, time and size of each. NAME is the manifest's.`,
		Example: "  paranode releases my-world",
		Args:    takes(worldArgument),
		RunE: a.does(func(ctx context.Context, args []string) error {
			return a.withNode(ctx, justForThis, func(c node.Client, _ *node.Node) error {
				all, err := c.Releases(ctx, args[0])
				for _, r := range all {
					a.out.Report(r, describeRelease(r))
				}
				return err
			})
		}),
	}
}

func describeRelease(r node.Release) string {
	when, size := "unknown", "unknown"
	if !r.Time.IsZero() {
		when, size = r.Time.Local().Format(time.DateTime), terminal.Bytes(r.Size)
	}
	var notes []string
	if r.Current {
		notes = append(notes, "current")
	}
	if r.RollbackOf != 0 {
		notes = append(notes, fmt.Sprintf("rollback to %d", r.RollbackOf))
	}
	if r.Dev {
		notes = append(notes, "dev")
	}
	if !r.Kept {
		notes = append(notes, "not kept")
	}
	return strings.TrimRight(fmt.Sprintf("%4d  %s  %-19s  %9s  %s", r.Seq, r.Release, when, size, strings.Join(notes, ", ")), " ")
}

func (a *app) rollbackCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "rollback DIR|LINK|NAME [SEQ|RELEASE]",
		Short: "Return a world to an earlier release",
		Long: `Publishes an earlier release again, under a new sequence number: the one that is
named, or else the last whose files differ from the current. The folder is not changed.

State is kept. That of neurons which the release lacks lies unused until they are back.
Prints what publish does, and like it stays in the foreground if the home has no node.`,
		Example: "  paranode rollback my-world\n  paranode rollback my-world 3",
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) < 2 {
				return takes(worldArgument)(cmd, args)
			}
			return takes(worldArgument, "SEQ or RELEASE")(cmd, args)
		},
		RunE: a.does(func(ctx context.Context, args []string) error {
			return a.publishBy(ctx, func(c node.Client) (node.Publication, error) {
				return c.Rollback(ctx, args[0], strings.Join(args[1:], ""))
			})
		}),
	}
}
