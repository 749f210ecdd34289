package main

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"paranode/cmd/paranode/internal/starter"
	"paranode/node"
	"paranode/npl"
)

func (a *app) forkCommand() *cobra.Command {
	var name string
	cmd := &cobra.Command{
		Use:   "fork LINK DIR",
		Short: "Copy any world, to edit and publish as your own",
		Long: `Fetches the world at LINK, checks every block against its hash, and writes it to
DIR, which must be new or have only dot-files. It adds the editors' definitions, as
init does.

The manifest gets a name for which this home has no key, so publishing the folder
makes a new link. Its hosts and gateways are taken out, and its imports stay. The
original's state is not copied.`,
		Example: "  paranode fork 'para://k51…' my-village\n  paranode dev my-village",
		Args:    takes("LINK", "DIR"),
		RunE: a.does(func(ctx context.Context, args []string) error {
			return a.withLink(ctx, args[0], func(c node.Client, _ *node.Node, link string) error {
				bar := a.out.Progress("Fetching")
				forked, err := c.Fork(ctx, link, args[1], node.ForkOptions{Name: name, Progress: bar.Update})
				if bar.End(); err != nil {
					return err
				}
				return a.reportFork(forked)
			})
		}),
	}
	cmd.Flags().StringVar(&name, "name", "", "call the copy `NAME` (default the folder's)")
	return cmd
}

func (a *app) reportFork(forked node.ForkedWorld) error {
	equipment, err := starter.Equip(forked.Out)
	if err != nil {
		return err
	}
	a.out.Say("In %s the name is now %q.", npl.ManifestFile, forked.Label)
	for _, key := range forked.Removed {
		a.out.Say("The nodes in %s were the original's, and are taken out.", key)
	}
	for _, short := range slices.Sorted(maps.Keys(forked.Imports)) {
		if to := forked.Imports[short]; to == forked.Name {
			a.out.Say("The import %q still leads to the original itself: give it the copy's link once you have published.", short)
		} else {
			a.out.Say("The import %q still leads to the original's neighbour para://%s", short, to)
		}
	}
	for _, advice := range equipment.Advice {
		a.out.Say("%s", advice)
	}
	a.out.Report(struct {
		node.ForkedWorld
		starter.Equipment
	}{forked, equipment}, fmt.Sprintf("Wrote %s to %s. Play it as you edit with `paranode dev`, and share it with `paranode publish`.", plural(forked.Files, "file"), forked.Out))
	return nil
}
