package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"paranode/cmd/paranode/internal/starter"
)

func (a *app) initCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init DIR",
		Short: "Write a small working world",
		Long: `Writes a world with a crate that counts its clicks on the host, into a new or
existing folder. It never overwrites a file.`,
		Example: "  paranode init my-world",
		Args:    takes("DIR"),
		RunE: a.does(func(_ context.Context, args []string) error {
			dir := args[0]
			files, err := starter.Write(dir)
			if err != nil {
				return err
			}
			a.out.Report(struct {
				Dir   string   `json:"dir"`
				Files []string `json:"files"`
			}{dir, files}, fmt.Sprintf("Wrote a world to %s. Try it with `paranode run`, and share it with `paranode publish`.", dir))
			return nil
		}),
	}
}
