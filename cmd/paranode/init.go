package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"paranode/cmd/paranode/internal/starter"
)

func (a *app) initCommand() *cobra.Command {
	template := templateFlag{starter.Templates()[0]}
	var list, definitions bool
	cmd := &cobra.Command{
		Use:   "init DIR",
		Short: "Write a small working world",
		Long: `Writes a world and its tests into a new or existing folder, from a template. It
never overwrites a file of yours.

It also writes definitions of the script API in .luals, with which any editor that
uses the Lua language server completes and checks scripts. They are not published.

Templates:
  ` + strings.Join(templateLines(), "\n  "),
		Example: `  paranode init my-world
  paranode init my-game --template game
  paranode init old-world --definitions`,
		Args: func(cmd *cobra.Command, args []string) error {
			if list {
				return takes()(cmd, args)
			}
			return takes("DIR")(cmd, args)
		},
		RunE: a.does(func(_ context.Context, args []string) error {
			switch {
			case list:
				for i, line := range templateLines() {
					a.out.Report(starter.Templates()[i], line)
				}
				return nil
			case definitions:
				return a.equip(args[0], []string{}, fmt.Sprintf("Wrote the definitions of the script API to %s.", args[0]))
			}
			files, err := template.Write(args[0])
			if err != nil {
				return err
			}
			return a.equip(args[0], files, fmt.Sprintf("Wrote a world to %s. Play it as you edit with `paranode dev`, and share it with `paranode publish`.", args[0]))
		}),
	}
	cmd.Flags().VarP(&template, "template", "t", "start from the template `NAME`")
	cmd.Flags().BoolVar(&list, "list", false, "list the templates, and write nothing")
	cmd.Flags().BoolVar(&definitions, "definitions", false, "only add or refresh the editors' definitions, in an existing world")
	cmd.MarkFlagsMutuallyExclusive("template", "list", "definitions")
	return cmd
}

// equip writes the editors' files, and reports them with the world's.
func (a *app) equip(dir string, files []string, sentence string) error {
	equipment, err := starter.Equip(dir)
	if err != nil {
		return err
	}
	for _, advice := range equipment.Advice {
		a.out.Say("%s", advice)
	}
	a.out.Report(struct {
		Dir   string   `json:"dir"`
		Files []string `json:"files"`
		starter.Equipment
	}{dir, files, equipment}, sentence)
	return nil
}

func templateLines() (lines []string) {
	for _, t := range starter.Templates() {
		lines = append(lines, fmt.Sprintf("%-9s%s", t.Name, t.About))
	}
	return lines
}

// templateFlag is a flag for a template's name.
type templateFlag struct{ starter.Template }

func (f *templateFlag) Type() string   { return "template" }
func (f *templateFlag) String() string { return f.Name }

func (f *templateFlag) Set(text string) error {
	var names []string
	for _, t := range starter.Templates() {
		if strings.EqualFold(t.Name, text) {
			f.Template = t
			return nil
		}
		names = append(names, t.Name)
	}
	return errors.New("expected one of " + strings.Join(names, ", "))
}

func (f *templateFlag) choices() (all []cobra.Completion) {
	for _, t := range starter.Templates() {
		all = append(all, cobra.CompletionWithDesc(t.Name, t.About))
	}
	return all
}
