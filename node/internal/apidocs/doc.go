// Package apidocs has only tests. They keep three things in step: the script API that
// the runtime registers, the LuaLS definitions that `paranode init` writes, and the docs.
package apidocs
