let rec hoard kept = hoard (Array.make 1000000 1 :: kept)

let () =
  match int_of_string (List.hd (Str.split (Str.regexp " ") (read_line ()))) with
  | 1 -> print_int (Whole.add 1 2)
  | 2 -> print_int (Whole.depth 100000)
  | 3 -> print_int (List.hd [])
  | _ -> hoard []
