package main

import (
	"os"
	"path/filepath"

	"github.com/spf13/pflag"

	"paranode/cmd/paranode/internal/config"
)

const configFile = "config.toml"

// configure fills in the flags that every command takes from --config, or else from
// the home's file if it has one.
func (a *app) configure(flags *pflag.FlagSet) error {
	barred := map[string]string{"config": "one file cannot name another"}
	if a.config != "" {
		return config.Apply(a.config, flags, barred)
	}
	home, _, err := a.homeDir()
	path := filepath.Join(home, configFile)
	// A command that needs the home says what is wrong with it.
	if _, absent := os.Lstat(path); err != nil || absent != nil {
		return nil
	}
	barred["home"] = "this file is found through the home: use --home, or a file given with --config"
	return config.Apply(path, flags, barred)
}
