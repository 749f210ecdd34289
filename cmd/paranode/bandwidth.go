package main

import (
	"errors"

	"github.com/spf13/pflag"

	"paranode/node"
)

// minBlockRate, in bytes a second, moves a large block before Kubo gives up on it.
const minBlockRate = 100e3 / 8

// blockLimits are the flags that limit the moving of worlds' files.
type blockLimits struct {
	serve, fetch blockRate
	download     space
}

func (b *blockLimits) addFlags(flags *pflag.FlagSet) {
	flags.Var(&b.serve, "serve-rate", "`RATE` at which a node may send worlds' files, such as 5Mbit (default no limit)")
	flags.Var(&b.fetch, "fetch-rate", "`RATE` at which a node may fetch worlds' files, such as 20Mbit (default no limit)")
	flags.Var(&b.download, "max-download", "`SIZE` that one world may make the node fetch, such as 20GiB (default 8GiB)")
}

func (b *blockLimits) apply(cfg node.Config) node.Config {
	cfg.ServeRate, cfg.FetchRate, cfg.MaxDownload = int64(b.serve.rate), int64(b.fetch.rate), int64(b.download)
	return cfg
}

type blockRate struct{ rate }

func (r *blockRate) Set(text string) error {
	if r.rate.Set(text) != nil || r.rate < minBlockRate {
		return errors.New("expected bits a second such as 500kbit or 2Mbit, from 100kbit to 100Gbit")
	}
	return nil
}
