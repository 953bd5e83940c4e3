import { commands } from "../tree.js"
import { keys } from "./keys.js"
import { clearKey, login, logout, setKey, signup } from "./login.js"
import { setPassword } from "./password.js"
import { me } from "./whoami.js"

export const auth = commands({
  summary: "Log in and out, and manage API keys",
  children: {
    login,
    signup,
    logout,
    whoami: me,
    "set-password": setPassword,
    "set-key": setKey,
    "clear-key": clearKey,
    keys
  }
})
