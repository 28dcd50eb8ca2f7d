package outbound

import (
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/internal/value"
)

// A name has no double or outer underscore, so that no two tenants' variables can be spelled alike.
var plainName = regexp.MustCompile(`^[A-Za-z0-9]+(_[A-Za-z0-9]+)*$`)

// secret reads a tenant's secret from the environment, or else from its file.
func (o *Options) secret(tenant, name string) (string, error) {
	if o.Secret != nil {
		return o.Secret(tenant, name)
	} else if !plainName.MatchString(name) {
		return "", errors.New("its name must be letters and digits, with single underscores between them")
	}
	var places []string
	if plainName.MatchString(tenant) {
		variable := "BRAID_SECRET_" + name
		if tenant != api.DefaultTenant {
			variable = "BRAID_SECRET_" + tenant + "__" + name
		}
		if secret, set := os.LookupEnv(variable); set {
			return secret, nil
		}
		places = append(places, "set "+variable)
	}
	if o.SecretsDir == "" {
		return "", fmt.Errorf("it is not set; %s", strings.Join(append(places, "give the engine a directory of secrets"), ", or "))
	} else if !filepath.IsLocal(tenant) || filepath.Base(tenant) != tenant || tenant == "." {
		return "", fmt.Errorf("the tenant %q cannot have a directory of secrets", tenant)
	}
	path := filepath.Join(o.SecretsDir, tenant, name)
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("it is not set; %s", strings.Join(append(places, "write it to "+path), ", or "))
	}
	return strings.TrimRight(strings.TrimPrefix(string(content), "\ufeff"), "\r\n"), err
}

// secretsOf returns the names of the secrets in a request, sorted.
func secretsOf(r *abi.Request) []string {
	var names []string
	texts := []abi.Text{r.URL, r.Body}
	for _, text := range r.Headers {
		texts = append(texts, text)
	}
	for _, part := range slices.Concat(texts...) {
		if part.Secret != "" {
			names = append(names, part.Secret)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// vault is the secrets of one call, by name.
type vault map[string]string

func escape(secret string, how abi.Escape) string {
	switch how {
	case abi.EscapeURL:
		return strings.ReplaceAll(url.QueryEscape(secret), "+", "%20")
	case abi.EscapeJSON:
		quoted := value.Text(secret)
		return string(quoted[1 : len(quoted)-1])
	}
	return secret
}

func (v vault) fill(text abi.Text) string {
	var b strings.Builder
	for _, part := range text {
		if b.WriteString(part.Text); part.Secret != "" {
			b.WriteString(escape(v[part.Secret], part.Escape))
		}
	}
	return b.String()
}

// mask takes secrets out of what a server or the network has said. It knows the
// ways in which text is commonly quoted, and cannot know every way to encode it.
type mask struct{ replacer *strings.Replacer }

func (v vault) mask() mask {
	var forms []string
	for _, secret := range v {
		// A header is sent without the space around its value.
		for _, text := range []string{secret, strings.TrimSpace(secret)} {
			inJSON := escape(text, abi.EscapeJSON)
			forHTML, _ := json.Marshal(text) // a string cannot fail
			quoted := strconv.Quote(text)
			forms = append(forms, text, strings.ToLower(text), escape(text, abi.EscapeURL), url.QueryEscape(text), url.PathEscape(text),
				inJSON, strings.ReplaceAll(inJSON, "/", `\/`), string(forHTML[1:len(forHTML)-1]), quoted[1:len(quoted)-1], html.EscapeString(text))
		}
	}
	// The longest goes first, so that a secret that begins with another leaves no tail.
	slices.SortFunc(forms, func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, form := range forms {
		if form != "" {
			pairs = append(pairs, form, "[secret]")
		}
	}
	if len(pairs) == 0 {
		return mask{}
	}
	return mask{strings.NewReplacer(pairs...)}
}

func (m mask) hide(text string) string {
	if m.replacer == nil {
		return text
	}
	return m.replacer.Replace(text)
}

// hideIn is hide for JSON, however its strings are escaped.
func (m mask) hideIn(body value.JSON) value.JSON {
	switch {
	case m.replacer == nil:
	case body.Is("array"):
		var items []value.JSON
		for _, item := range body.Members {
			items = append(items, m.hideIn(item))
		}
		return value.List(items)
	case body.Is("object"):
		var members []value.Member
		for name, member := range body.Members {
			members = append(members, value.Member{Name: m.hide(name), Value: m.hideIn(member)})
		}
		return value.Object(members)
	case m.hide(body.Text()) != body.Text():
		return value.Text(m.hide(body.Text()))
	}
	return body
}
