package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"paranode/cmd/paranode/internal/terminal"
	"paranode/node"
)

// maxListed files of one world are named in words; --json has them all.
const maxListed = 20

func (a *app) gcCommand() *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use:   "gc",
		Short: "Trim the cache of worlds, and free its disk space",
		Long: `Trims the cache to its limit (--cache), least recently used worlds first, and
removes blocks that belong to no world any more. It never removes what is pinned,
published or hosted, nor what is being played or fetched.

A running node keeps to its limit by itself.`,
		Example: "  paranode gc\n  paranode gc --cache 500MiB\n  paranode gc --all",
		Args:    takes(),
		RunE: a.does(func(ctx context.Context, _ []string) error {
			return a.withNode(ctx, justForThis, func(c node.Client, _ *node.Node) error {
				done, err := c.GC(ctx, node.GCOptions{All: all, Limit: int64(a.cache)})
				if err == nil {
					a.out.Report(done, fmt.Sprintf("Freed %s and evicted %s. Kept %s that is pinned, published or hosted, and %s of cache.",
						terminal.Bytes(done.Freed), plural(len(done.Evicted), "world"), terminal.Bytes(done.Kept), terminal.Bytes(done.Cached)))
				}
				return err
			})
		}),
	}
	cmd.Flags().BoolVar(&all, "all", false, "drop the whole cache")
	return cmd
}

func (a *app) fsckCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "fsck",
		Short: "Check the home, and fetch damaged blocks again",
		Long: `Reads every block, fetches from peers those that are damaged or missing from the
releases that the home holds, and names the files that were affected. It also
checks the home's other files and the hosted groups' state.
The exit status is 1 if something is still broken.`,
		Example: "  paranode fsck\n  paranode fsck --bootstrap /ip4/…",
		Args:    takes(),
		RunE: a.does(func(ctx context.Context, _ []string) error {
			var checkup node.Checkup
			started := false
			err := a.withNode(ctx, justForThis, func(c node.Client, _ *node.Node) (err error) {
				if started, err = true, c.Connect(ctx, a.bootstrap); err == nil {
					checkup, err = c.Fsck(ctx)
				}
				return err
			})
			if err != nil {
				// A damaged file may be why no node starts, and there may be more than one.
				home, _, _ := a.homeDir()
				if checkup = (node.Checkup{Worlds: []node.Mending{}, Problems: node.CheckHome(home)}); started || len(checkup.Problems) == 0 {
					return err
				}
				if !strings.Contains(err.Error(), checkup.Problems[0]) {
					checkup.Problems = append(checkup.Problems, err.Error())
				}
			}
			if a.out.Report(checkup, describeCheckup(checkup, started)); !checkup.OK {
				return errReported
			}
			return nil
		}),
	}
}

func describeCheckup(c node.Checkup, readBlocks bool) string {
	lines := []string{"The blocks were not read, because no node can start in this home."}
	if readBlocks {
		lines[0] = fmt.Sprintf("Read %s (%s): %d damaged.", plural(c.Blocks+c.Damaged, "block"), terminal.Bytes(c.Bytes), c.Damaged)
	}
	if c.Reindexed {
		lines = append(lines, "The index was mended.")
	}
	for _, world := range c.Worlds {
		id := cmp.Or(world.Name, world.Release)
		if len(world.Mended) > 0 {
			lines = append(lines, fmt.Sprintf("Mended in %s: %s", id, listPaths(world.Mended)))
		}
		if len(world.Broken) > 0 {
			lines = append(lines, fmt.Sprintf("Still broken in %s: %s: %s", id, listPaths(world.Broken), world.Advice))
		}
	}
	if lines = append(lines, c.Problems...); c.OK {
		lines = append(lines, "All is sound.")
	}
	return strings.Join(lines, "\n")
}

func listPaths(paths []string) string {
	var names []string
	for _, path := range paths[:min(len(paths), maxListed)] {
		if path == "." {
			names = append(names, "the top folder")
		} else {
			names = append(names, fmt.Sprintf("%q", path))
		}
	}
	if more := len(paths) - maxListed; more > 0 {
		names = append(names, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(names, ", ")
}
