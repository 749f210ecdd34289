package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"paranode/node"
)

func (a *app) keyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "key",
		Short: "List, export and import the keys of your links, or make one for a closed mesh",
		Long: `A link can be updated only with its key, which is kept in the home under a label:
the name in the world's manifest. Export it as a backup, or to publish from
another machine.`,
		Example: "  paranode key export my-world -o my-world.key\n  paranode key import my-world.key",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return errors.New("key needs list, export, import, mesh or forget-mesh")
		},
	}
	cmd.AddCommand(a.keyListCommand(), a.keyExportCommand(), a.keyImportCommand(), a.keyMeshCommand(), a.keyForgetMeshCommand())
	return cmd
}

func (a *app) keyListCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "list",
		Short:   "List the names that this home can publish",
		Long:    "Prints each key's name, its label, and the last sequence number that is known.",
		Example: "  paranode key list",
		Args:    takes(),
		RunE: a.does(func(ctx context.Context, _ []string) error {
			return a.withNode(ctx, justForThis, func(c node.Client, _ *node.Node) error {
				keys, err := c.Keys(ctx)
				for _, key := range keys {
					a.out.Report(key, fmt.Sprintf("%s  %q at sequence %d", key.Name, key.Label, key.Seq))
				}
				if err == nil && len(keys) == 0 {
					a.out.Say("This home has no keys: `paranode publish` makes one.")
				}
				return err
			})
		}),
	}
}

// outputFile is the flags of a command that writes a private file.
type outputFile struct {
	path  string
	force bool
}

func (o *outputFile) addTo(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().StringVarP(&o.path, "output", "o", "", "write to `FILE`")
	cmd.Flags().BoolVar(&o.force, "force", false, "replace the file if it exists")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if o.path == "" {
			return fmt.Errorf("%s needs -o FILE", cmd.Name())
		}
		return nil
	}
	return cmd
}

func (a *app) keyExportCommand() *cobra.Command {
	var out outputFile
	return out.addTo(&cobra.Command{
		Use:   "export LABEL|LINK -o FILE",
		Short: "Write a link's key to a file",
		Long: `Writes the key, its sequence number and its newest record to a file that only you
can read. The file is not encrypted: whoever has it can update the link.
This home keeps the key too.`,
		Example: "  paranode key export my-world -o my-world.key",
		Args:    takes("LABEL or LINK"),
		RunE: a.does(func(ctx context.Context, args []string) error {
			return a.withNode(ctx, justForThis, func(c node.Client, _ *node.Node) error {
				key, err := c.ExportKey(ctx, args[0], out.path, out.force)
				if err == nil {
					a.out.Report(key, fmt.Sprintf("Wrote the key of %q (%s) to %s", key.Label, key.Name, out.path))
					a.out.Hint("Keep it secret: whoever has it can update the link.")
				}
				return err
			})
		}),
	})
}

func (a *app) keyImportCommand() *cobra.Command {
	var options node.ImportKeyOptions
	cmd := &cobra.Command{
		Use:   "import FILE",
		Short: "Add an exported key to this home",
		Long: `From then on, publishing a folder whose manifest has the key's label as its name
updates the key's link, and the sequence carries on. A file from the keys folder
of another home will do too.`,
		Example: "  paranode key import my-world.key\n  paranode publish my-world",
		Args:    takes("FILE"),
		RunE: a.does(func(ctx context.Context, args []string) error {
			return a.withNode(ctx, justForThis, func(c node.Client, _ *node.Node) error {
				key, err := c.ImportKey(ctx, args[0], options)
				if err == nil {
					a.out.Report(key, fmt.Sprintf("Imported the key of %q (%s) at sequence %d", key.Label, key.Name, key.Seq))
					a.out.Hint("Publishing a folder with name = %q in its manifest updates that link.", key.Label)
				}
				return err
			})
		}),
	}
	cmd.Flags().StringVar(&options.Label, "label", "", "keep the key under `LABEL`, in place of the file's")
	cmd.Flags().BoolVar(&options.Replace, "replace", false, "take the label from another key, which is kept under a new one")
	return cmd
}
