PICK = -1
