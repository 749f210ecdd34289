package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"paranode/node"
)

func (a *app) lsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "ls",
		Short: "List the worlds on your LAN",
		Long: `Lists the worlds that nodes on your LAN publish, pin or develop, with a link to each.
With --json it prints {"title", "name", "link", "players", "dev"} for each.

A title is what its node says it is. Only the name in the link proves whose a world is.`,
		Example: "  paranode ls",
		Args:    takes(),
		RunE: a.does(func(ctx context.Context, _ []string) error {
			return a.withNode(ctx, justForThis, func(c node.Client, _ *node.Node) error {
				worlds, err := c.Nearby(ctx)
				for _, world := range worlds {
					a.out.Report(world, describeNearby(world))
				}
				if err == nil && len(worlds) == 0 {
					a.out.Say("No worlds were found. Their nodes must be running on this subnet, with the same mesh key if any, and none under --local or --no-lan.")
				}
				return err
			})
		}),
	}
}

// describeNearby quotes the title, so that it cannot pass for a note, a link or another line.
func describeNearby(world node.NearbyWorld) string {
	line := fmt.Sprintf("%q", world.Title)
	if world.Dev {
		line += ", in development"
	}
	if world.Players > 0 {
		line += fmt.Sprintf(", %d playing", world.Players)
	}
	return line + "\n  " + world.Link
}
