package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"paranode/node"
	"paranode/npl"
)

func (a *app) exportCommand() *cobra.Command {
	var (
		out     outputFile
		noState bool
	)
	cmd := out.addTo(&cobra.Command{
		Use:   "export LINK|LABEL -o FILE",
		Short: "Write a namespace and its state to a CAR file",
		Long: `Writes the newest release, its signed record, and the state that this home has of
its hosted groups, running or not. State is private, so only you can read the file.
The key is not in it: see "paranode key export".`,
		Example: "  paranode export my-world -o my-world.car\n  paranode export 'para://k51…' --no-state -o public.car",
		Args:    takes("LINK"),
		RunE: a.does(func(ctx context.Context, args []string) error {
			link := args[0]
			if _, err := npl.ParseLink(link); err == nil { // or else it is a label
				link, _ = a.link(link)
			}
			return a.withNode(ctx, justForThis, func(c node.Client, _ *node.Node) error {
				bar := a.out.Progress("Exporting")
				got, err := c.Export(ctx, link, out.path, node.ExportOptions{NoState: noState, Force: out.force}, bar.Update)
				bar.End()
				if err == nil {
					a.out.Report(got, fmt.Sprintf("Wrote %s to %s", describeArchive(got), out.path))
				}
				return err
			})
		}),
	})
	cmd.Flags().BoolVar(&noState, "no-state", false, "leave out the groups' state, as for a file to share")
	return cmd
}

func (a *app) importCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "import FILE",
		Short: "Read a namespace and its state from a CAR file, and pin it",
		Long: `Reads what "paranode export" wrote, or any CAR file of a release. It verifies the
whole file before it changes anything, and never goes back to an older release.
A group that has state here keeps it, and the file's is kept as a fork.`,
		Example: "  paranode import my-world.car",
		Args:    takes("FILE"),
		RunE: a.does(func(ctx context.Context, args []string) error {
			return a.withNode(ctx, justForThis, func(c node.Client, _ *node.Node) error {
				bar := a.out.Progress("Importing")
				got, err := c.Import(ctx, args[0], bar.Update)
				bar.End()
				if err != nil {
					return err
				}
				a.out.Report(got, "Imported and pinned "+describeArchive(got))
				if got.Newer != 0 {
					a.out.Say("This home knows of sequence %d, and keeps to that.", got.Newer)
				}
				for _, group := range got.Groups {
					if group.Fork != "" {
						a.out.Say("Group %q has state here already, so the file's is kept as the fork %s: `paranode restore` switches to it.", group.Name, group.Fork)
					}
				}
				return nil
			})
		}),
	}
}

func describeArchive(got node.Archive) string {
	switch {
	case got.Name == "":
		return got.Release
	case len(got.Groups) == 0:
		return fmt.Sprintf("%s at sequence %d, with no state", got.Name, got.Seq)
	}
	return fmt.Sprintf("%s at sequence %d, with the state of %s", got.Name, got.Seq, plural(len(got.Groups), "group"))
}
