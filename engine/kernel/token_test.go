package kernel

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// tokenMakers names the declarations that use the type Token other than through
// a pointer. No value of the type comes to be without that, short of copying one.
func tokenMakers(file *ast.File) (makers []string) {
	for _, declaration := range file.Decls {
		name := "a declaration"
		if function, ok := declaration.(*ast.FuncDecl); ok {
			name = function.Name.Name
		}
		ast.PreorderStack(declaration, nil, func(n ast.Node, stack []ast.Node) bool {
			if id, ok := n.(*ast.Ident); ok && id.Name == "Token" && isValueType(id, stack[len(stack)-1]) {
				makers = append(makers, name)
			} else if literal, ok := n.(*ast.CompositeLit); ok && elidesToken(literal) {
				makers = append(makers, name)
			}
			return true
		})
	}
	return makers
}

func isValueType(id *ast.Ident, parent ast.Node) bool {
	switch parent := parent.(type) {
	case *ast.StarExpr, *ast.SelectorExpr, *ast.KeyValueExpr:
		return false
	case *ast.Field:
		return parent.Type == id
	case *ast.TypeSpec:
		return parent.Type == id
	}
	return true
}

// elidesToken reports whether a literal is like []*Token{{}}.
func elidesToken(literal *ast.CompositeLit) bool {
	mentions, elides := false, false
	ast.Inspect(literal, func(n ast.Node) bool {
		if star, ok := n.(*ast.StarExpr); ok {
			id, ok := star.X.(*ast.Ident)
			mentions = mentions || ok && id.Name == "Token"
		} else if inner, ok := n.(*ast.CompositeLit); ok {
			elides = elides || inner.Type == nil
		}
		return true
	})
	return mentions && elides
}

func TestOnlyMakeTokenMakesTokens(t *testing.T) {
	names, err := filepath.Glob("*.go")
	require.NoError(t, err)
	var makers []string
	for _, name := range names {
		if !strings.HasSuffix(name, "_test.go") {
			file, err := parser.ParseFile(token.NewFileSet(), name, nil, 0)
			require.NoError(t, err)
			makers = append(makers, tokenMakers(file)...)
		}
	}
	assert.Equal(t, []string{"makeToken"}, makers)
}

func TestEachWayToMakeATokenIsNoticed(t *testing.T) {
	for _, statement := range []string{
		"_ = &Token{}", "_ = new(Token)", "var t Token", "_ = make([]Token, 1)",
		"_ = []*Token{{ID: 1}}", "type alias = Token", "var s struct{ t Token }",
	} {
		file, err := parser.ParseFile(token.NewFileSet(), "", "package p; func f() {"+statement+"}", 0)
		require.NoError(t, err)
		assert.Equal(t, []string{"f"}, tokenMakers(file), statement)
	}
}
