package model

// Condition is a [*Rule], [*Expression], [*DateExpression],
// [*ResourceExpression] or [*OperationExpression].
type Condition interface{ isCondition() }

// Rule combines conditions. One without conditions passes.
type Rule struct {
	ID string `json:"id,omitempty"`
	// Op defaults to And.
	Op         BooleanOp   `json:"op,omitempty"`
	Conditions []Condition `json:"conditions"`

	// The rest matters only in the outermost rule of a [Location].

	Role  Role  `json:"role,omitempty"`
	Score Score `json:"score,omitempty"`
	// ScoreAttribute, in place of Score, names a node attribute that holds it.
	ScoreAttribute string `json:"score_attribute,omitempty"`

	// Ref marks a copy of a rule that is defined elsewhere under the same ID.
	Ref bool `json:"ref,omitempty"`
}

// BooleanOp is the way a [Rule] combines its conditions.
type BooleanOp string

// The boolean operators.
const (
	And BooleanOp = "and"
	Or  BooleanOp = "or"
)

// Expression tests a node attribute.
type Expression struct {
	ID        string     `json:"id,omitempty"`
	Attribute string     `json:"attribute"`
	Op        Comparison `json:"op"`
	// Value must be empty for Defined and NotDefined.
	Value string `json:"value,omitempty"`
	// Type defaults to text for Eq and Ne, and to a number for the others.
	Type ValueType `json:"type,omitempty"`
	// Source can make Value the name of a setting that holds the value.
	Source ValueSource `json:"source,omitempty"`
}

// Comparison is the test that an [Expression] makes.
type Comparison string

// The comparisons.
const (
	Eq         Comparison = "eq"
	Ne         Comparison = "ne"
	Lt         Comparison = "lt"
	Lte        Comparison = "lte"
	Gt         Comparison = "gt"
	Gte        Comparison = "gte"
	Defined    Comparison = "defined"
	NotDefined Comparison = "not_defined"
)

// ValueType is the way an [Expression] reads its values.
type ValueType string

// The value types.
const (
	AsString  ValueType = "string"
	AsInteger ValueType = "integer"
	AsNumber  ValueType = "number"
	AsVersion ValueType = "version"
)

// ValueSource is where an [Expression] finds the value to compare with.
type ValueSource string

// The value sources.
const (
	FromLiteral ValueSource = "literal"
	FromParam   ValueSource = "param"
	FromMeta    ValueSource = "meta"
)

// DateExpression tests the current time. Dates are ISO 8601 text.
type DateExpression struct {
	ID    string   `json:"id,omitempty"`
	Op    DateTest `json:"op"`
	Start string   `json:"start,omitempty"`
	End   string   `json:"end,omitempty"`
	// Duration gives the end of a range that has none.
	Duration *Duration `json:"duration,omitempty"`
	Spec     *DateSpec `json:"spec,omitempty"`
}

// DateTest is the test that a [DateExpression] makes.
type DateTest string

// The date tests.
const (
	// AfterStart passes after Start.
	AfterStart DateTest = "gt"
	// BeforeEnd passes before End.
	BeforeEnd DateTest = "lt"
	// InRange passes from Start to End; either may be left out.
	InRange DateTest = "in_range"
	// MatchesSpec passes when Spec does.
	MatchesSpec DateTest = "date_spec"
)

// DateSpec matches times by their parts. Each field is a number or a range,
// such as "9-16". Weekdays count from Monday, which is 1.
type DateSpec struct {
	ID        string `json:"id,omitempty"`
	Years     string `json:"years,omitempty"`
	Months    string `json:"months,omitempty"`
	MonthDays string `json:"monthdays,omitempty"`
	Hours     string `json:"hours,omitempty"`
	Minutes   string `json:"minutes,omitempty"`
	Seconds   string `json:"seconds,omitempty"`
	YearDays  string `json:"yeardays,omitempty"`
	WeekYears string `json:"weekyears,omitempty"`
	Weeks     string `json:"weeks,omitempty"`
	Weekdays  string `json:"weekdays,omitempty"`
}

// Duration is a calendar period. Each field is a whole number.
type Duration struct {
	ID      string `json:"id,omitempty"`
	Years   string `json:"years,omitempty"`
	Months  string `json:"months,omitempty"`
	Weeks   string `json:"weeks,omitempty"`
	Days    string `json:"days,omitempty"`
	Hours   string `json:"hours,omitempty"`
	Minutes string `json:"minutes,omitempty"`
	Seconds string `json:"seconds,omitempty"`
}

// ResourceExpression passes for resources whose agent has the parts given.
type ResourceExpression struct {
	ID    string `json:"id,omitempty"`
	Agent Agent  `json:"agent"`
}

// OperationExpression passes for operations with that name and, if one is
// given, that interval.
type OperationExpression struct {
	ID       string `json:"id,omitempty"`
	Name     Action `json:"name"`
	Interval string `json:"interval,omitempty"`
}

func (*Rule) isCondition()                {}
func (*Expression) isCondition()          {}
func (*DateExpression) isCondition()      {}
func (*ResourceExpression) isCondition()  {}
func (*OperationExpression) isCondition() {}
