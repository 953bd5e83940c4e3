import { keepPreviousData, QueryClient, skipToken, useQuery } from "@tanstack/preact-query"
import { createContext } from "preact"
import { useContext } from "preact/hooks"
import type { InputOf, OperationName, OutputOf } from "../../schemas/chaotic/contract.js"
import { call, type Where } from "./call.js"

// The live connection refreshes what is shown, failures included. A loopback server needs no network to be "online".
export const queries = new QueryClient({
  defaultOptions: { queries: { retry: false, networkMode: "always", refetchOnWindowFocus: false } }
})

/** Reads everything on the page again. */
export const refresh = () => queries.invalidateQueries()

export const WhereContext = createContext<Where>({})

interface ReadOptions {
  /** Goes on showing the last result while that of a new input loads. */
  readonly keepsLast?: boolean
}

/** The result of an operation that only reads, kept up to date. With no input, nothing is read yet. */
export const useRead = <N extends OperationName>(name: N, input: InputOf<N> | undefined, options?: ReadOptions) => {
  const where = useContext(WhereContext)
  return useQuery<OutputOf<N>>({
    queryKey: [name, input, where],
    queryFn: input === undefined ? skipToken : () => call(name, input, where),
    placeholderData: options?.keepsLast ? keepPreviousData : undefined
  })
}

/** Calls an operation that writes, and settles once the page shows the outcome. A refusal can be a record too. */
export const useWrite = () => {
  const where = useContext(WhereContext)
  return <N extends OperationName>(name: N, input: InputOf<N>) => call(name, input, where).finally(refresh)
}
