import { useSearchParams } from "wouter-preact"
import { usePlace } from "../tracker/place.js"

/** Values that live in the page's address, together with the project that they apply to. */
export const useAddress = () => {
  const [params, setParams] = useSearchParams()
  const { project } = usePlace()
  const get = (name: string) => params.get(name) || undefined
  return {
    get,
    oneOf: <A extends string>(name: string, choices: ReadonlyArray<A>) =>
      choices.find((choice) => choice === get(name)),
    /** An empty value removes the name. */
    set: (name: string, value: string) => {
      const next = new URLSearchParams(location.search)
      if (value === "") next.delete(name)
      else next.set(name, value)
      next.set("project", project.id)
      setParams(next, { replace: name === "q" })
    },
    clear: () => setParams({ project: project.id })
  }
}
