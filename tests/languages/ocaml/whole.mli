val add : int -> int -> int
val depth : int -> int
