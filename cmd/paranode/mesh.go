package main

import (
	"context"

	"github.com/spf13/cobra"

	"paranode/node"
)

func (a *app) joinCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "join",
		Short: "Run a node until stopped",
		Long: `Runs a node, which serves what the home has fetched and hosts what it has
published or pinned. When ready it prints {"peer", "addrs", "console"}.
Other commands with the same home work through it.`,
		Example: "  paranode join\n  paranode join --bootstrap /ip4/192.0.2.7/tcp/40123/p2p/12D3Koo…",
		Args:    takes(),
		RunE: a.does(func(ctx context.Context, _ []string) error {
			home, _, err := a.homeDir()
			if err != nil {
				return err
			}
			cfg := a.nodeConfig(home)
			cfg.Bootstrap = a.bootstrap
			n, err := startInTurn(ctx, cfg)
			if err != nil {
				return err
			}
			if n.AwaitAddrs(ctx); n.Reach().LANOnly {
				a.out.Say("This node can be reached only on this LAN. " + lanOnlyAdvice)
			}
			a.out.Result(struct {
				Peer    string   `json:"peer"`
				Addrs   []string `json:"addrs"`
				Console string   `json:"console"`
			}{n.ID(), n.Addrs(), n.Console()})
			a.out.Hint("Running until Ctrl-C.")
			<-ctx.Done()
			return n.Close()
		}),
	}
}

func (a *app) statusCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "status",
		Short: "Show the node's identity, peers and namespaces",
		Long: `Prints {"peer", "addrs", "peers", "reach", "namespaces"}: the node's peer ID and addresses,
how many nodes it is connected to, how it is reached, and what it publishes, pins, holds or plays.`,
		Args: takes(),
		RunE: a.does(func(ctx context.Context, _ []string) error {
			return a.withNode(ctx, justForThis, func(c node.Client, own *node.Node) error {
				if err := c.Connect(ctx, a.bootstrap); err != nil {
					return err
				}
				status, err := c.Status(ctx)
				if err != nil {
					return err
				}
				a.out.Result(status)
				if own != nil {
					a.out.Hint("No node is running in this home: `paranode join` starts one.")
				}
				return nil
			})
		}),
	}
}
