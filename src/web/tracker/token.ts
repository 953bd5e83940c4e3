import { useEffect, useState } from "preact/hooks"

// A bearer token and not a cookie: cookies are shared by every port of a host, and ride along on other sites' requests.
const key = "chaotic.token"

export const savedToken = () => localStorage.getItem(key)

/** Null logs out. Other tabs hear of it from the browser, and this one from the event sent here. */
export const saveToken = (token: string | null) => {
  if (token === null) localStorage.removeItem(key)
  else localStorage.setItem(key, token)
  dispatchEvent(new StorageEvent("storage"))
}

export const useToken = () => {
  const [token, setToken] = useState(savedToken)
  useEffect(() => {
    const reread = () => setToken(savedToken())
    addEventListener("storage", reread)
    reread()
    return () => removeEventListener("storage", reread)
  }, [])
  return token
}
