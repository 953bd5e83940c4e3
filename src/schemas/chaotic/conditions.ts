import * as Predicate from "effect/Predicate"
import { issueTypes, priorities, statuses } from "./enums.js"
import { fold } from "./names.js"

// A ritual's conditions are `{"field__operator": value}`, and it applies to an issue when all of them hold.

export type Conditions = Readonly<Record<string, unknown>>

/** What conditions can ask about an issue. */
export interface Traits {
  readonly estimate: number | null
  readonly priority: string
  readonly issue_type: string
  readonly status: string
  readonly labels: ReadonlyArray<string>
}

/** The values of each field that has a fixed set, lowest first. */
const scales: Readonly<Record<string, ReadonlyArray<unknown>>> = {
  priority: priorities,
  issue_type: issueTypes,
  status: statuses
}

const fields = ["estimate", "priority", "issue_type", "status", "labels"]
const operators = ["eq", "in", "gte", "lte", "contains", "isnull"]

const parse = (key: string) => {
  const [field = "", operator = "", ...rest] = key.split("__")
  return fields.includes(field) && operators.includes(operator) && rest.length === 0
    ? { field: field as keyof Traits, operator }
    : undefined
}

const faultOf = (key: string, value: unknown) => {
  const parsed = parse(key)
  if (!parsed) return `each key must be one of ${fields.join(", ")}, then __, then one of ${operators.join(", ")}`
  const { field, operator } = parsed
  if (operator === "isnull") return Predicate.isBoolean(value) ? undefined : `${key} must be true or false`
  const isOrdering = operator === "gte" || operator === "lte"
  if (field === "estimate" ? operator === "contains" : isOrdering && (field === "labels" || field === "issue_type")) {
    return `${key} has no meaning`
  }
  const scale = operator === "contains" ? undefined : scales[field]
  const [fits, expected] =
    field === "estimate"
      ? [(one: unknown) => Predicate.isNumber(one) || (one === null && !isOrdering), "a number"]
      : scale
        ? [(one: unknown) => scale.includes(one), `one of ${scale.join(", ")}`]
        : [Predicate.isString, "text"]
  if (operator === "in" || key === "labels__eq") {
    return Array.isArray(value) && value.every(fits) ? undefined : `${key} must be a list, each item ${expected}`
  }
  return fits(value) ? undefined : `${key} must be ${expected}`
}

/** What is wrong with the conditions, if anything. One that could never hold would switch its ritual off unseen. */
export const faultOfConditions = (conditions: Conditions) =>
  Object.entries(conditions)
    .map(([key, value]) => faultOf(key, value))
    .find(Predicate.isNotUndefined)

const labelsHold = (labels: ReadonlyArray<string>, operator: string, value: unknown) => {
  if (operator === "isnull") return (labels.length === 0) === value
  const present = new Set(labels.map(fold))
  const named = new Set([value].flat().map((name) => fold(String(name))))
  const shared = [...named].filter((name) => present.has(name)).length
  return operator === "eq" ? shared === named.size && shared === present.size : shared > 0
}

const holds = (traits: Traits, key: string, value: unknown) => {
  const parsed = parse(key)
  // An imported condition that cannot be read must not let an issue past its ritual.
  if (!parsed || faultOf(key, value)) return true
  const { field, operator } = parsed
  if (field === "labels") return labelsHold(traits.labels, operator, value)
  const actual = traits[field]
  const rank = (one: unknown) => scales[field]?.indexOf(one) ?? Number(one)
  switch (operator) {
    case "eq":
      return actual === value
    case "in":
      return Array.isArray(value) && value.includes(actual)
    case "contains":
      return String(actual).includes(String(value))
    case "isnull":
      return (actual === null) === value
    default:
      return actual !== null && (operator === "gte" ? rank(actual) >= rank(value) : rank(actual) <= rank(value))
  }
}

export const conditionsHold = (conditions: Conditions | null | undefined, traits: Traits) =>
  Object.entries(conditions ?? {}).every(([key, value]) => holds(traits, key, value))
