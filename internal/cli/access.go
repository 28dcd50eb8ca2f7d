package cli

import (
	"cmp"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine"
)

// accessFlags say which hosts workflows may call, and where their secrets are.
type accessFlags struct {
	grants  []string
	secrets string
}

func (f *accessFlags) addTo(root *cobra.Command) {
	root.PersistentFlags().StringArrayVar(&f.grants, "allow-http", nil,
		"let workflows call a host, by the `grant` HOST[:PORT][,secret=NAME][,private]; or set BRAID_ALLOW_HTTP")
	root.PersistentFlags().StringVar(&f.secrets, "secrets", "", "the `directory` with a file TENANT/NAME for each secret; or set BRAID_SECRETS")
	completeFlag(root, "allow-http", cobra.NoFileCompletions)
	completeFlag(root, "secrets", cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs))
}

// options has the grants of the flags and those of the environment together.
func (f *accessFlags) options() (engine.HTTPOptions, error) {
	options := engine.HTTPOptions{SecretsDir: cmp.Or(f.secrets, os.Getenv("BRAID_SECRETS"))}
	if options.SecretsDir != "" {
		if info, err := os.Stat(options.SecretsDir); err != nil || !info.IsDir() {
			return options, api.Errorf(api.Invalid, "the secrets cannot be read: %s is not a directory", options.SecretsDir)
		}
	}
	for i, text := range slices.Concat(f.grants, strings.Fields(os.Getenv("BRAID_ALLOW_HTTP"))) {
		grant, err := engine.ParseGrant(text)
		if err != nil && i < len(f.grants) {
			return options, api.Errorf(api.Invalid, "--allow-http: %v", err)
		} else if err != nil {
			return options, api.Errorf(api.Invalid, "BRAID_ALLOW_HTTP: %v", err)
		}
		options.Grants = append(options.Grants, grant)
	}
	return options, nil
}

// nextCommand is commandLine for a command that may make calls, and so needs the access that this one was given.
func (a *app) nextCommand(words ...string) painted {
	words = slices.Clone(words)
	for _, grant := range a.access.grants {
		words = append(words, "--allow-http", grant)
	}
	if a.access.secrets != "" {
		words = append(words, "--secrets", a.access.secrets)
	}
	return a.commandLine(words...)
}

// refusedCall matches the engine's refusal from its start, so that the body of a
// response, which other failures quote, cannot have a grant suggested.
var refusedCall = regexp.MustCompile(`^(?:[A-Z]+ \S+: )?the (?:host \S+ is not allowed|secret \S+ may not be sent to \S+); the operator can allow (?:it|that) with the grant (\S+)$`)

// missingGrant returns the grant that an incident's message asks for, or "".
func missingGrant(message string) string {
	if match := refusedCall.FindStringSubmatch(message); match != nil {
		return match[1]
	}
	return ""
}
