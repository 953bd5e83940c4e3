import type { UseQueryResult } from "@tanstack/preact-query"
import { CircleAlert, type LucideIcon, SearchX } from "lucide-preact"
import type { ComponentChildren } from "preact"
import { useRef } from "preact/hooks"
import { problemOf } from "../tracker/call.js"

export const Loading = () => (
  <div class="loading" role="status" aria-label="Loading">
    <span />
    <span />
    <span />
  </div>
)

interface EmptyProps {
  readonly icon: LucideIcon
  readonly title: string
  readonly children?: ComponentChildren
}

export const Empty = ({ icon: Icon, title, children }: EmptyProps) => (
  <div class="empty">
    <Icon size={28} strokeWidth={1.5} />
    <strong>{title}</strong>
    {children && <div>{children}</div>}
  </div>
)

/** Why something was refused, in the server's words. */
export const Refusal = ({ error }: { readonly error: unknown }) => {
  const { message, hint } = problemOf(error)
  return (
    <div class="refusal" role="alert">
      <CircleAlert size={16} />
      <div>
        <p>{message}</p>
        {hint && <p class="quiet">{hint}</p>}
      </div>
    </div>
  )
}

interface LoadedProps<A> {
  readonly from: UseQueryResult<A>
  readonly children: (data: A) => ComponentChildren
}

/** Shows a result once there is one. It stays through an outage, and with it whatever was being typed. */
export const Loaded = <A,>({ from, children }: LoadedProps<A>) => {
  // A read that has never succeeded forgets its failure each time it is tried again, which would flicker.
  const failure = useRef(from.error)
  if (!from.isPending) failure.current = from.error
  const problem = failure.current && problemOf(failure.current)
  if (from.data !== undefined && (!problem || problem.tag === "Unavailable")) return <>{children(from.data)}</>
  if (!problem) return <Loading />
  return (
    <div role="alert">
      <Empty icon={problem.tag === "NotFound" ? SearchX : CircleAlert} title={problem.message}>
        {problem.tag === "Unavailable" && (
          <button type="button" onClick={() => from.refetch()}>
            Try again
          </button>
        )}
        {problem.tag === "NotFound" && "It may have been deleted, or belong to a team that you are not in."}
      </Empty>
    </div>
  )
}
