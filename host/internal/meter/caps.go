package meter

// MaxTableEntries bounds all the tables of an instance together.
const MaxTableEntries = 1 << 20

// The caps on a module. A few bytes can declare what takes gigabytes to
// compile, so they are applied before the runtime sees it.
const (
	maxTypes     = 10_000
	maxValues    = 128 // the parameters of a type, and its results
	maxImports   = 1_000
	maxExports   = 10_000
	maxFunctions = 200_000
	maxGlobals   = 2_000
	maxTables    = 32
	maxSegments  = 200_000
	maxNameBytes = 4 << 10

	maxBodyBytes   = 512 << 10
	maxNesting     = 20_000
	maxLoopNesting = 200
	maxLocals      = 10_000

	// The functions together may have the complexity of two, and a little more
	// for each byte of the module. So a small module is never slow to compile.
	maxComplexity     = 1_000_000
	complexityPerByte = 4
)

// complexity estimates what is worse than linear in compiling a function. The
// compiler tracks each variable along each edge of the control flow, and some
// of its passes are quadratic in the edges alone.
func complexity(variables, edges uint64) uint64 { return (variables + edges/400) * edges }
